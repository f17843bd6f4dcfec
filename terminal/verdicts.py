"""The results of `check`, as a table, a sheet or JSON."""

import csv
import io
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, astuple, fields

from puzzlereel.puzzles.checking.verdict import Result
from puzzlereel.terminal.streams import printable, table


def as_table(results: Sequence[Result]) -> list[str]:
    rows: list[Sequence[object]] = [("file", "verdict", "moves", "details")]
    for result in results:
        places = (("move", result.move), ("line", result.line))
        where = ", ".join(f"{name} {number}" for name, number in places if number)
        details = f"{where.capitalize()}: {result.reason}" if where else result.reason
        rows.append((result.file, result.verdict, result.moves, details))
    return table(rows, right=(2,))


def as_csv(results: Sequence[Result]) -> list[str]:
    sheet = io.StringIO()
    writer = csv.writer(sheet, lineterminator="\n")
    writer.writerow(field.name for field in fields(Result))
    writer.writerows(map(_cell, astuple(result)) for result in results)
    return sheet.getvalue().removesuffix("\n").split("\n")


def as_json(results: Sequence[Result]) -> list[str]:
    return [json.dumps({"results": [asdict(result) for result in results]})]


REPORTS: dict[str, Callable[[Sequence[Result]], list[str]]] = {
    "text": as_table,
    "csv": as_csv,
    "json": as_json,
}


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    # An apostrophe keeps a spreadsheet from running a cell as a formula. Where the decimal mark
    # is a comma, spreadsheets start a new cell after each semicolon too.
    pieces = printable(value).replace("\n", "\\n").split(";")
    starts = tuple("=+-@＝＋－＠")
    return ";".join("'" * piece.lstrip(' "').startswith(starts) + piece for piece in pieces)
