"""The output formats, and what each is made of."""

from dataclasses import dataclass

from puzzlereel.export.encoding import Codec


@dataclass(frozen=True)
class Format:
    name: str
    motion: Codec | None = None
    stills: Codec | None = None
    is_slides: bool = False
    takes_alpha: bool = False
    takes_budget: bool = False

    @property
    def needs_even_sides(self) -> bool:
        return self.motion in ("h264", "vp9")


FORMATS = {
    entry.name: entry
    for entry in (
        Format("mp4", "h264", takes_budget=True),
        Format("gif", "gif", takes_budget=True),
        Format("webm", "vp9", takes_alpha=True),
        Format("mov", "prores", takes_alpha=True),
        Format("pdf", stills="pdf", is_slides=True),
        Format("png", stills="png", is_slides=True, takes_alpha=True),
        Format("pptx", "h264", "png", is_slides=True),
        Format("html", "h264", is_slides=True),
    )
}
