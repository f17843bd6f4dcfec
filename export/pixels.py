"""Frames and the rectangles of them that changed."""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]
"""Shape (height, width, 4): RGBA, with the colour premultiplied by alpha."""

_CHEAP_AREA = 6000
"""Repainting this many needless pixels costs about as much as handling one more rectangle."""


class Rect(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def rows(self) -> slice:
        return slice(self.top, self.bottom)

    @property
    def columns(self) -> slice:
        return slice(self.left, self.right)


def enclosing(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))


def merged(rects: Iterable[Rect]) -> list[Rect]:
    """Fewer rectangles that cover the same pixels, and not many more."""
    kept: list[Rect] = []
    for left, top, right, bottom in rects:
        if right <= left or bottom <= top:
            continue
        index = len(kept)
        while index:
            index -= 1
            a, b, c, d = kept[index]
            union = min(left, a), min(top, b), max(right, c), max(bottom, d)
            apart = (right - left) * (bottom - top) + (c - a) * (d - b)
            if (union[2] - union[0]) * (union[3] - union[1]) <= apart + _CHEAP_AREA:
                left, top, right, bottom = union
                del kept[index]
                index = len(kept)
        kept.append(Rect(left, top, right, bottom))
    return kept
