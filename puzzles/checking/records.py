"""Understands a move with named fields: a row of our CSV, or an object of our JSON."""

import csv
import re
from collections.abc import Mapping

from puzzlereel.puzzles.checking import wording
from puzzlereel.puzzles.checking.wording import Garbled, Meaning, Written
from puzzlereel.puzzles.keys import Keys
from puzzlereel.puzzles.puzzle import Puzzle


def written(puzzle: Puzzle, record: Mapping[str, object]) -> Written | None:
    cells = [_cell(record.get(field, "")) for field in puzzle.record_fields]
    if not all(re.fullmatch(r"\w+", cell) for cell in cells):
        return None
    has_keys = isinstance(puzzle, Keys)
    sentence = "turn {} {}" if has_keys else "disc {} from {} to {}"
    meaning = wording.meaning(sentence.format(*cells), has_keys)
    return meaning if isinstance(meaning, Written) else None


class Sheet:
    """The rows under a header, however a spreadsheet has separated and ordered the columns."""

    def __init__(self, puzzle: Puzzle, separator: str, columns: list[str]) -> None:
        self._puzzle, self._separator, self._columns = puzzle, separator, columns

    @classmethod
    def under(cls, puzzle: Puzzle, line: str) -> "Sheet | None":
        for separator in ",;\t|":
            columns = [column.strip().strip('"').lower() for column in line.split(separator)]
            if set(puzzle.record_fields) <= set(columns):
                return cls(puzzle, separator, columns)
        return None

    def meaning(self, line: str) -> Meaning:
        cells = next(csv.reader([line], delimiter=self._separator, skipinitialspace=True), [])
        if move := written(self._puzzle, dict(zip(self._columns, cells, strict=False))):
            return move
        if len(cells) > 2 and any(re.search(r"\d", cell) for cell in cells):
            return Garbled()
        return wording.meaning(line, isinstance(self._puzzle, Keys))


def _cell(value: object) -> str:
    """Spreadsheets write 2 as 2.0 or 2,00."""
    return re.sub(r"[.,]0+$", "", str(value).strip())
