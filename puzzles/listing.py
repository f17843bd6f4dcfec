"""The solver's own source, shortened into the listing that the code panel shows."""

import ast
import inspect
import re
from typing import NamedTuple

from puzzlereel.puzzles.phrase import Language, Phrase
from puzzlereel.puzzles.recursion import Call, Procedure

_START = Phrase("start", "inicio")
_NAMES = (Phrase("move", "mover"), Phrase("turn", "girar"), _START)


class Line(NamedTuple):
    procedure: Procedure
    source_line: int | None
    """None for the `def` line."""
    text: str


def reachable_calls(top: Call) -> list[Call]:
    """Every distinct call that a call leads to, itself first."""
    found = [top]
    seen = {top}
    for call in found:
        for _, inner in call.actions:
            if isinstance(inner, Call) and inner not in seen:
                seen.add(inner)
                found.append(inner)
    return found


def listing(top: Call, language: Language) -> list[Line]:
    """Plain Python for every procedure that the top call needs, without types or `yield`."""
    procedures = [top.procedure]
    lines: list[Line] = []
    for called in procedures:
        lines += _shortened(called)
        for name in called.body.__code__.co_names:
            other = called.body.__globals__.get(name)
            if isinstance(other, Procedure) and other not in procedures:
                procedures.append(other)
    names = {name.en: name.say(language) for name in (*_NAMES, *(p.name for p in procedures))}
    return [
        line._replace(text=re.sub(r"\w+", lambda word: names.get(word[0], word[0]), line.text))
        for line in lines
    ]


def call_text(call: Call, language: Language) -> str:
    """A call as the stack panel shows it."""
    shown = (str(a) if isinstance(a, int) else _START.say(language) for a in call.arguments)
    return f"{call.procedure.name.say(language)}({', '.join(shown)})"


def _shortened(called: Procedure) -> list[Line]:
    source, first = inspect.getsourcelines(called.body)
    function = ast.parse("".join(source)).body[0]
    assert isinstance(function, ast.FunctionDef)
    body = function.body[1:] if ast.get_docstring(function) else function.body
    parameters = ", ".join(parameter.arg for parameter in function.args.args)
    lines = [Line(called, None, f"def {function.name}({parameters}):")]
    for index in range(body[0].lineno - 1, len(source)):
        text = source[index].rstrip().replace("yield ", "").replace("    ", "  ")
        text = re.sub(r" (\*\*|[-+*]) ", r"\1", text)
        if text.strip() == "return":
            lines[-1] = lines[-1]._replace(text=f"{lines[-1].text} return")
        elif text:
            lines.append(Line(called, first + index, text))
    return lines
