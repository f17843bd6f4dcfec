"""Replays a transcript and says what it amounts to."""

import os
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO, Literal

from puzzlereel.puzzles.checking.reader import MAX_BYTES, Entry, Unreadable, entries, too_large
from puzzlereel.puzzles.checking.wording import Remark, Total, Written
from puzzlereel.puzzles.keys import Keys, turn
from puzzlereel.puzzles.phrase import plain
from puzzlereel.puzzles.puzzle import Puzzle
from puzzlereel.puzzles.recursion import Move, Position, position_after
from puzzlereel.puzzles.steps import Solution
from puzzlereel.puzzles.towers import top_disc
from puzzlereel.puzzles.transcript import text_lines

STDIN = "-"


@dataclass(frozen=True)
class Result:
    file: str
    verdict: Literal["optimal", "solved", "unsolved", "illegal", "unreadable"]
    moves: int = 0
    """The legal moves that were made."""
    exact: bool = False
    move: int | None = None
    line: int | None = None
    reason: str = ""


def check(puzzle: Puzzle, start: Position, file: str, kept: list[Move] | None = None) -> Result:
    """Judge a file. `kept` receives its moves, up to and including the first illegal one."""
    try:
        with _opened(file) as stream:
            if os.fstat(stream.fileno()).st_size > MAX_BYTES:
                return Result(file, "unreadable", reason=str(too_large()))
            return replace(check_stream(puzzle, start, stream, kept), file=file)
    except OSError as error:
        return Result(file, "unreadable", reason=f"Cannot read the file: {error.strerror}.")


def check_stream(
    puzzle: Puzzle, start: Position, stream: BinaryIO, kept: list[Move] | None = None
) -> Result:
    solution = Solution(puzzle, start)
    required, exact = text_lines(solution), True

    def compare(line: str) -> None:
        nonlocal exact
        exact = exact and line.removesuffix("\n") == next(required, None)

    readings = _Readings(puzzle, start, kept is not None)
    closing: Entry | None = None
    problem, passed_over = None, ""
    try:
        for entry in entries(puzzle, stream, compare):
            if isinstance(entry.meaning, Total):
                closing = entry
            elif not isinstance(entry.meaning, Remark):
                closing = None
                readings.follow(entry.meaning, entry.line)
            elif readings.chosen.made and not (readings.chosen.refusal or passed_over):
                # If it was meant as a move, it explains whatever goes wrong next.
                passed_over = f" Line {entry.line} was not taken for a move."
            if readings.is_settled and readings.chosen.refusal:
                break
    except Unreadable as error:
        problem = error

    reading = readings.chosen
    if kept is not None:
        kept += reading.kept
    if reading.refusal:
        return replace(reading.refusal, reason=reading.refusal.reason + readings.hint + passed_over)
    if problem:
        return Result("", "unreadable", reading.made, line=problem.line, reason=str(problem))
    result = _outcome(puzzle, reading, solution.total, exact and next(required, None) is None)
    if result.verdict == "unsolved":
        result = replace(result, reason=result.reason + passed_over)
    if closing and isinstance(closing.meaning, Total) and closing.meaning.moves != reading.made:
        wrong = (
            f"The closing total says {closing.meaning.moves}, but the moves come to {reading.made}."
        )
        return replace(result, line=closing.line, reason=f"{result.reason} {wrong}")
    return result


def _opened(file: str) -> BinaryIO:
    if file == STDIN:
        return os.fdopen(os.dup(sys.stdin.fileno() if sys.stdin else 0), "rb")
    return Path(file).open("rb")


def _outcome(puzzle: Puzzle, reading: "_Reading", fewest: int, exact: bool) -> Result:
    made, position = reading.made, reading.position
    if position != puzzle.goal(len(position)):
        if not made:
            example = "Each line should hold one move, as `puzzlereel moves` prints them."
            return Result("", "unreadable", reason=f"No moves were found. {example}")
        where = puzzle.describe(position).en
        return Result("", "unsolved", made, reason=f"It stops before the goal. {where}.")
    if extra := made - fewest:
        reason = f"{extra} extra move{'s' * (extra > 1)}: the shortest solution has {fewest}."
        return Result("", "solved", made, reason=reason)
    reason = "The text matches" if exact else "The text differs from"
    return Result("", "optimal", made, exact, reason=f"{reason} the required output.")


class _Reading:
    """The moves replayed with the poles numbered from `base`."""

    def __init__(self, puzzle: Puzzle, start: Position, base: int, keeps: bool) -> None:
        self._puzzle, self._base, self._keeps = puzzle, base, keeps
        self.position, self.made = start, 0
        self.kept: list[Move] = []
        self.refusal: Result | None = None

    def follow(self, written: Written, line: int) -> None:
        if self.refusal:
            return
        move = self._move(written)
        if self._keeps:
            self.kept.append(move)
        if fault := self._puzzle.fault(self.position, move):
            rule = re.sub(
                r"(?<=pole )-?\d+", lambda pole: self._name(int(pole[0]), written), fault.rule.en
            )
            self.refusal = Result(
                "", "illegal", self.made, False, self.made + 1, line, f"{plain(rule)}."
            )
        else:
            self.position, self.made = position_after(self.position, move), self.made + 1

    def _move(self, written: Written) -> Move:
        piece, source, target, lettered = written
        if source is None or target is None:
            key = piece or 0
            state = self.position[key - 1] if 1 <= key <= len(self.position) else 1
            return turn(key, 1 - state if target is None else target)
        base = 0 if lettered else self._base
        disc = top_disc(self.position, source - base) if piece is None else piece
        return Move(disc, source - base, target - base)

    def _name(self, pole: int, written: Written) -> str:
        return chr(ord("A") + pole) if written.lettered else str(pole + self._base)


class _Readings:
    """Poles from 0 and from 1, side by side, until the file shows which it means."""

    def __init__(self, puzzle: Puzzle, start: Position, keeps: bool) -> None:
        self._from_0, self._from_1 = (_Reading(puzzle, start, base, keeps) for base in (0, 1))
        self._highest_from_1 = puzzle.places
        self._names_highest = False
        self.is_settled = isinstance(puzzle, Keys)

    def follow(self, written: Written, line: int) -> None:
        poles = (written.source, written.target)
        self.is_settled |= 0 in poles or written.lettered
        self._names_highest |= self._highest_from_1 in poles
        self._from_0.follow(written, line)
        if not self.is_settled:
            self._from_1.follow(written, line)

    @property
    def chosen(self) -> _Reading:
        return self._from_1 if self._names_highest and not self.is_settled else self._from_0

    @property
    def hint(self) -> str:
        if self.is_settled or self._names_highest:
            return ""
        return f" Poles were counted from 0, as no move names pole {self._highest_from_1}."
