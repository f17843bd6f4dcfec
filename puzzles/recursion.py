"""Recursive procedures whose calls can be inspected, measured and skipped.

A procedure is a generator that yields moves and further calls. Calling one gives a `Call` and
runs nothing yet. Equal calls are one object, so a call's cost and effect take polynomial time
to work out, however many moves it makes.
"""

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

from puzzlereel.puzzles.phrase import Phrase

Position: TypeAlias = tuple[int, ...]
"""Each piece's place (a disc's pole, a key's state), from piece 1 to piece n."""


class Move(NamedTuple):
    """A piece, numbered from 1, going from one place to another."""

    piece: int
    source: int
    target: int


Body: TypeAlias = Generator["Move | Call", None, None]


@dataclass(frozen=True, eq=False)
class Procedure:
    name: Phrase
    body: Callable[..., Body]

    def __call__(self, *arguments: int | Position) -> "Call":
        return _shared_call(self, arguments)


def procedure(*, pt: str) -> Callable[[Callable[..., Body]], Procedure]:
    """Make a generator function a procedure. `pt` is its name in Portuguese pictures."""
    return lambda body: Procedure(Phrase(body.__name__, pt), body)


@dataclass(frozen=True, eq=False)
class Call:
    procedure: Procedure
    arguments: tuple[int | Position, ...]

    @cached_property
    def actions(self) -> tuple[tuple[int, "Move | Call"], ...]:
        """The moves and the non-empty calls that this call makes, each with its source line."""
        running = self.procedure.body(*self.arguments)
        return tuple(
            (running.gi_frame.f_lineno, action)  # type: ignore[attr-defined]
            for action in running
            if action_cost(action)
        )

    @cached_property
    def cost(self) -> int:
        return sum(action_cost(action) for _, action in self.actions)

    @cached_property
    def effect(self) -> Mapping[int, int]:
        """Where each piece that this call moves ends up."""
        places: dict[int, int] = {}
        for _, action in self.actions:
            places.update(action_effect(action))
        return places

    @cached_property
    def tally(self) -> Counter[int]:
        """How often each piece moves."""
        counts: Counter[int] = Counter()
        for _, action in self.actions:
            counts.update(action.tally if isinstance(action, Call) else [action.piece])
        return counts

    def moves(self, skip: int = 0) -> Iterator[Move]:
        """The moves in order. Skipping costs time by the depth, not by the number skipped."""
        stack = [iter(self.actions)]
        while stack:
            for _, action in stack[-1]:
                if skip and skip >= action_cost(action):
                    skip -= action_cost(action)
                elif isinstance(action, Call):
                    stack.append(iter(action.actions))
                    break
                else:
                    yield action
            else:
                stack.pop()


@lru_cache(maxsize=20_000)
def _shared_call(called: Procedure, arguments: tuple[int | Position, ...]) -> Call:
    return Call(called, arguments)


def action_cost(action: Move | Call) -> int:
    return action.cost if isinstance(action, Call) else 1


def action_effect(action: Move | Call) -> Mapping[int, int]:
    return action.effect if isinstance(action, Call) else {action.piece: action.target}


def position_after(position: Position, action: Move | Call) -> Position:
    """The position after an action, which is trusted to be legal."""
    places = list(position)
    for piece, place in action_effect(action).items():
        places[piece - 1] = place
    return tuple(places)
