"""How much room each panel needs, in multiples of its text size."""

from collections import Counter
from functools import cache
from math import ceil
from typing import Literal, NamedTuple

from puzzlereel.puzzles.keys import Keys
from puzzlereel.puzzles.listing import call_text, listing, reachable_calls
from puzzlereel.puzzles.recursion import Call
from puzzlereel.scenes.picture import Picture

CHARACTER = 0.6
ROW = 1.38
HEADING = 2.0
PADDING = 0.7
FEWEST_STACK_ROWS = 4
MOST_STACK_ROWS = 12
COUNTER_CELL = 1.5
COUNTER_COLUMNS = 16

Form = Literal["plain", "abreast", "running"]
"""For the code panel: procedures one under another, side by side, or only the running one."""


class Need(NamedTuple):
    width: float
    height: float
    wanted_height: float
    form: Form = "plain"


def needs(panel: str, picture: Picture) -> list[Need]:
    """The forms that a panel can take."""
    return {"stack": _stack, "code": _code, "counter": _counter, "graph": _graph}[panel](picture)


def stack_depth(picture: Picture) -> int:
    @cache
    def height(call: Call) -> int:
        return 1 + max((height(c) for _, c in call.actions if isinstance(c, Call)), default=0)

    deepest = height(picture.puzzle.top_call(picture.start))
    return deepest if picture.depth is None else min(deepest, picture.depth + 1)


def rows_height(rows: float) -> float:
    return HEADING + rows * ROW + PADDING / 2


def _stack(picture: Picture) -> list[Need]:
    calls = reachable_calls(picture.puzzle.top_call(picture.start))
    longest = max(len(call_text(call, picture.language)) for call in calls)
    rows = min(stack_depth(picture), MOST_STACK_ROWS)
    width = max(CHARACTER * (longest + min(rows, 6) + 3) + 2 * PADDING, 13)
    return [Need(width, rows_height(min(rows, FEWEST_STACK_ROWS)), rows_height(rows))]


def _code(picture: Picture) -> list[Need]:
    lines = listing(picture.puzzle.top_call(picture.start), picture.language)
    lengths = Counter(line.procedure for line in lines)
    width = CHARACTER * (max(len(line.text) for line in lines) + 3) + 2 * PADDING
    whole, longest = rows_height(len(lines)), rows_height(max(lengths.values()))
    forms = [Need(width, whole, whole)]
    if len(lengths) > 1:
        forms.append(Need(width * len(lengths), longest, longest, "abreast"))
        forms.append(Need(width, longest, longest, "running"))
    return forms


def counter_block(picture: Picture) -> float:
    """The height of one row of digits with their pieces."""
    return 4.6 if isinstance(picture.puzzle, Keys) else 3.2


def _counter(picture: Picture) -> list[Need]:
    n = max(picture.n, 1)
    height = HEADING + ceil(n / COUNTER_COLUMNS) * counter_block(picture) + PADDING / 2
    if isinstance(picture.puzzle, Keys):
        height += ROW
    width = max(min(n, COUNTER_COLUMNS) * COUNTER_CELL + 2 * PADDING, 15.5)
    return [Need(width, height, height + 1)]


def _graph(picture: Picture) -> list[Need]:
    if isinstance(picture.puzzle, Keys):
        height = HEADING + 3.2 + 2**picture.n // 32 * 0.9
        return [Need(15, height, height + 2)]
    side = 8.5 + max(picture.n - 3, 0) * 1.6
    return [Need(max(side + 2 * PADDING, 11), HEADING + 0.87 * side + 1.4, 30)]
