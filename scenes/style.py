"""What every part of a picture needs to know in order to draw itself."""

from dataclasses import dataclass

from puzzlereel.puzzles.phrase import Language
from puzzlereel.scenes.picture import Picture
from puzzlereel.scenes.theme import THEMES, Theme

SHORT_SIDE = 8.0
"""A picture's shorter side in scene units, as in manim's own 16:9 frame."""
LEGIBLE_PIXELS = 8
LEGIBLE_UNITS = 0.15


@dataclass(frozen=True)
class Style:
    theme: Theme
    language: Language
    pixel: float
    """The size of a pixel in scene units."""

    @classmethod
    def of(cls, picture: Picture) -> "Style":
        return cls(THEMES[picture.theme], picture.language, SHORT_SIDE / min(picture.size))

    def snap(self, length: float) -> float:
        """Whole pixels keep edges crisp, and let an encoder copy a moving piece exactly."""
        return round(length / self.pixel) * self.pixel

    def can_read(self, text_size: float) -> bool:
        return text_size >= max(LEGIBLE_UNITS, LEGIBLE_PIXELS * self.pixel)
