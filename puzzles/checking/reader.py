"""Streams a transcript as moves and totals, whether it is text, our CSV or our JSON."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from typing import BinaryIO, NamedTuple

from puzzlereel.puzzles.checking import records, wording
from puzzlereel.puzzles.checking.wording import Garbled, Remark, Total, Written
from puzzlereel.puzzles.decoding import decoded
from puzzlereel.puzzles.errors import quoted
from puzzlereel.puzzles.keys import Keys
from puzzlereel.puzzles.puzzle import Puzzle
from puzzlereel.puzzles.recursion import Move

MAX_BYTES = 32_000_000
MAX_LINES = 1_000_000
MAX_LINE_LENGTH = 10_000
MAX_LINES_BETWEEN_MOVES = 2_000

_JSON_START = re.compile(r'[\s\ufeff]*(?:\[\s*)?\{\s*(?:"|$)')
_JSON_PART = re.compile(r'\{[^{}\[]*\}|"total"\s*:\s*(\d{1,40})(?=\D)')
_NOT_TEXT = re.compile(r"\x00|^%PDF-|^PK\x03\x04|^\{\\rtf")


class Unreadable(Exception):
    def __init__(self, line: int | None, cause: str) -> None:
        super().__init__(cause)
        self.line = line


class Entry(NamedTuple):
    line: int
    meaning: Written | Total | Remark


def entries(puzzle: Puzzle, stream: BinaryIO, seen: Callable[[str], None]) -> Iterator[Entry]:
    """Each move and total. `seen` is given every line."""
    has_keys, last_move = isinstance(puzzle, Keys), 0
    sheet: records.Sheet | None = None
    pieces = _pieces(stream, seen)
    for number, text in pieces:
        if not last_move and _JSON_START.match(text):
            yield from _json_entries(puzzle, chain([(number, text)], pieces))
            return
        if len(text.rstrip("\n")) > MAX_LINE_LENGTH:
            raise Unreadable(number, f"The line is over {MAX_LINE_LENGTH:,} characters long.")
        if number > last_move + MAX_LINES_BETWEEN_MOVES and text.strip():
            raise Unreadable(number, f"No move in the last {MAX_LINES_BETWEEN_MOVES:,} lines.")
        if not last_move and not sheet and (sheet := records.Sheet.under(puzzle, text)):
            continue
        meaning = sheet.meaning(text) if sheet else wording.meaning(text, has_keys)
        if isinstance(meaning, Garbled):
            if last_move or not meaning.is_heading:
                example = puzzle.transcript_line(Move(1, int(has_keys), int(not has_keys)))
                fix = "Fill in each column." if sheet else f"Write it like '{example}'."
                cause = f"{quoted(text.strip())} looks like a move but cannot be read."
                raise Unreadable(number, f"{cause} {fix}")
        elif meaning is not None:
            last_move = number if isinstance(meaning, Written) else last_move
            yield Entry(number, meaning)


def too_large() -> Unreadable:
    return Unreadable(None, f"The file is over {MAX_BYTES // 10**6} MB or {MAX_LINES:,} lines.")


def _pieces(stream: BinaryIO, seen: Callable[[str], None]) -> Iterator[tuple[int, str]]:
    """Each line with its number; an overlong line comes in several pieces."""
    text, number, size = decoded(stream), 1, 0
    while piece := text.readline(MAX_LINE_LENGTH + 1):
        size += len(piece)
        if size > MAX_BYTES or number > MAX_LINES:
            raise too_large()
        if _NOT_TEXT.search(piece):
            raise Unreadable(number, "This is not a plain text file. Save the output as .txt.")
        seen(piece)
        yield number, piece
        number += piece.endswith("\n")


def _json_entries(puzzle: Puzzle, pieces: Iterator[tuple[int, str]]) -> Iterator[Entry]:
    """Moves are the innermost objects, so they can be read without holding the whole document."""
    waiting, depth, number, total = "", 0, 0, None
    for number, text in pieces:
        depth += text.count("{") - text.count("}")
        waiting, read = waiting + text, 0
        for part in _JSON_PART.finditer(waiting):
            if part[1]:
                total = Entry(number, Total(int(part[1])))
            else:
                _expect_no_move(waiting[read : part.start()], number)
                line = number - waiting.count("\n", part.start(), len(waiting) - 1)
                yield Entry(line, _json_move(puzzle, part[0], line))
            read = part.end()
        waiting = waiting[read:]
        if len(waiting) > MAX_LINE_LENGTH:
            raise Unreadable(number, "This JSON is not a list of moves, as `moves -f json` writes.")
        if depth <= 0 and not waiting.rstrip().endswith(",") and "]" in waiting:
            break
    if depth:
        raise Unreadable(number, "The JSON is cut short.")
    _expect_no_move(waiting, number)
    if total:
        yield total


def _expect_no_move(between: str, line: int) -> None:
    if re.search(r'"(?:disc|key|from|to|turn)"|"moves"\s*:\s*\[\s*[^\s\]]', between):
        raise Unreadable(line, "A move in the JSON is not written as `moves -f json` writes it.")


def _json_move(puzzle: Puzzle, text: str, line: int) -> Written:
    with suppress(ValueError):
        if move := records.written(puzzle, json.loads(text)):
            return move
    fields = ", ".join(puzzle.record_fields)
    raise Unreadable(line, f"{quoted(text)} is not a move with the fields {fields}.")
