"""Everything that decides the frames."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from puzzlereel.puzzles.catalog import PUZZLES
from puzzlereel.puzzles.phrase import Language, counted
from puzzlereel.puzzles.puzzle import Puzzle
from puzzlereel.puzzles.recursion import Move, Position
from puzzlereel.puzzles.steps import Replay, Run, Solution

DEFAULT_PACE = Fraction(4, 5)
PANELS = ("stack", "code", "counter", "graph")


@dataclass(frozen=True)
class Picture:
    puzzle_name: str
    start: Position
    size: tuple[int, int] = (1920, 1080)
    fps: Fraction = Fraction(30)
    pace: Fraction = DEFAULT_PACE
    duration: Fraction | None = None
    theme: str = "dark"
    language: Language = "en"
    title: str | None = None
    panels: tuple[str, ...] = ()
    depth: int | None = None
    window: tuple[int, int] | None = None
    """The first and last move shown, from 1."""
    intro: bool = False
    transparent: bool = False
    replay: tuple[Move, ...] | None = None

    @property
    def puzzle(self) -> Puzzle:
        return PUZZLES[self.puzzle_name]

    @property
    def n(self) -> int:
        return len(self.start)

    @property
    def has_usual_start(self) -> bool:
        return self.start == self.puzzle.start(self.n)

    @property
    def run(self) -> Run:
        return _run(self)

    def as_stills(self) -> "Picture":
        """The same picture, with the settings that only motion needs at their defaults."""
        return replace(self, fps=Picture.fps, pace=Picture.pace, duration=None)

    @property
    def heading(self) -> str:
        return self.puzzle.title.say(self.language) if self.title is None else self.title

    @property
    def subheading(self) -> str:
        pieces = counted(self.n, self.puzzle.piece, self.puzzle.pieces, self.language)
        return f"{pieces} · {self.puzzle.rule.say(self.language)}"


@lru_cache(maxsize=8)
def _run(picture: Picture) -> Run:
    if picture.replay is not None:
        return Replay(picture.puzzle, picture.start, picture.replay, picture.window)
    return Solution(picture.puzzle, picture.start, picture.window, picture.depth)
