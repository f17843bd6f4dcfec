"""How a picture's frames are stored."""

from dataclasses import dataclass
from typing import Literal

Codec = Literal["h264", "vp9", "prores", "gif", "pdf", "png"]
Quality = Literal["draft", "standard", "master"]

STILL_CODECS = ("pdf", "png")


@dataclass(frozen=True)
class Encoding:
    codec: Codec
    quality: Quality = "standard"
    coarseness: int = 0
    """Steps below that quality, taken to fit a size budget."""
