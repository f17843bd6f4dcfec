"""Understands one line of a transcript, in the many ways that students word it."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from puzzlereel.puzzles.keys import FLAT, UPRIGHT


class Written(NamedTuple):
    """A move as it was written. What the writer left out is None."""

    piece: int | None
    source: int | None
    target: int | None
    lettered: bool = False
    """Whether the poles were letters, which have been counted from 0."""


class Total(NamedTuple):
    moves: int


class Garbled(NamedTuple):
    """A line that looks like a move and cannot be read."""

    is_heading: bool = False
    """Whether it could be a heading instead, were it above the first move."""


class Remark(NamedTuple):
    """A line with numbers that does not look like a move."""


Meaning = Written | Total | Garbled | Remark | None

_ESCAPES = re.compile(
    r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[()][A-Z0-9]|[=>])"
)
_ARROW = re.compile(r"[-=–—]{1,9}\s?>|[→⇒➔➜⟶]")
_STATE = re.compile(r"\[[\[\]\d\s,;]{0,300}\]")
_PROMPT = re.compile(r"\s*(?:\([^)]*\)\s*)?(?:ps [a-z/]|[a-z]:\\|\[?[\w.-]+@[\w.-]+|[$%❯➜] |>>> )")

_LONGEST_MOVE = 400
"""No move is this long, and the patterns stay quick on what is left."""
_NUMBER = r"\d{1,30}"
_NUMBERING = rf"(?:(?:(?:step|move|turn|passo|movimento|jogada|giro|n|no) )?{_NUMBER} (?:[o:] )*)?"
_MOVE_VERB = "move|moved|moving|moves|mova|mover|movo|movendo|movido|moveu|leve|movimente|take"
_DISC = "disc|disk|disco|ring|anel"
_POLE_WORD = "pole|peg|rod|tower|post|stack|pin|torre|pino|haste|poste|estaca|pilha|coluna|polo"
_POLE = rf"(?:(?:the|o|a) )?(?:(?:{_POLE_WORD}) )?({_NUMBER}|[a-h])"
_FROM, _TO = "from|de|do|da", "to|onto|para|pra|pro|ao|ate|a"
_TRIP = rf"(?:(?:{_FROM}) )?{_POLE} (?:{_TO}) {_POLE}"
_THE_DISC = rf"(?:(?:the|o|top) )*(?:{_DISC})(?: (?:n |no |number |numero )?({_NUMBER}))?"
_TOWER_MOVES = [
    re.compile(rf"{_NUMBERING}(?:{_MOVE_VERB}) ({_NUMBER}) (?=(?:{_FROM}) ){_TRIP}"),
    re.compile(
        rf"{_NUMBERING}(?:(?:{_MOVE_VERB}) (?:: )?)?"
        rf"(?:{_THE_DISC} (?:(?:{_MOVE_VERB}) )?(?:: )?)?{_TRIP}"
    ),
    re.compile(rf"(?:{_NUMBER} : )?()(\d|[a-h]) (\d|[a-h])"),
]

_TURN_VERB = "turn|turned|turning|flip|rotate|toggle|gire|girar|gira|girando|vire|virar|vira|move"
_KEY = "key|chave|peca|botao"
_STATES = {
    **dict.fromkeys(["o", "a", "open", "flat", "horizontal", "abrir", "abra", "abre"], FLAT),
    **dict.fromkeys(["aberta", "aberto", "deite", "deitada"], FLAT),
    **dict.fromkeys(["c", "f", "close", "closed", "upright", "vertical", "fechar"], UPRIGHT),
    **dict.fromkeys(["feche", "fecha", "fechada", "fechado", "levante"], UPRIGHT),
}
_STATE_WORD = "|".join(_STATES)
_STATE_VERB = "open|close|abrir|abra|fechar|feche|deite|levante"
_KEY_MOVE = re.compile(
    rf"{_NUMBERING}({_TURN_VERB}|(?:{_STATE_VERB})(?= (?:the |a )?(?:{_KEY})))"
    rf" (?:: )?(?:(?:the|a|o) )?(?:(?:{_KEY}) )?({_NUMBER})((?: (?:to|para|:|{_STATE_WORD}))*)"
)

_STEPS = "moves?|movements|steps|turns|movimentos?|passos?|giros|jogadas"
_TOTAL = re.compile(
    rf"\b(?:total[a-z ]{{0,30}}?|(?:{_STEPS})(?<=s)[a-z ]{{0,30}}?)"
    rf"(?: :)? ({_NUMBER})(?: (?:{_STEPS}))?$"
    rf"|(?:^| )({_NUMBER}) (?:{_STEPS})(?: (?:in|no) total)?$"
)
_TIMING = re.compile(r"\b(?:time|tempo)\b")
_MOVE_SIGNS = re.compile(
    rf"\b(?:{_DISC}|{_KEY}|turn|gire|vire) \d"
    rf"|\b(?:{_POLE_WORD}) (?:\d|[a-h]\b).{{0,30}}\b(?:{_TO}) "
    rf"|\b(?:\d+|[b-h]) (?:to|para) (?:\d+|[a-h])\b|^{_NUMBERING}(?:\d+|[a-h]) to\b"
    rf"|\b(?:{_FROM}) (?:{_POLE_WORD}|\d|[a-h])\b.{{0,30}}\b(?:{_TO})\b"
)
_ROW_OF_NUMBERS = re.compile(r"\s*\d{1,7}(?:[\s,;]+(?:\d{1,2}|[a-ho])){1,4}[\s,;]*")
_HEADING_SIGNS = re.compile(r"\b(?:discs|disks|discos|keys|chaves|solution|solucao|hanoi)\b")
_VERBS = ("move", "mova", "mover", "turn", "gire", "girar", "vire")


@lru_cache(maxsize=4096)
def meaning(line: str, has_keys: bool) -> Meaning:
    """What a line says; None for blank lines, prompts, names and positions."""
    line = _plain(line)
    if _PROMPT.match(line) and not re.search(rf"\b(?:{_DISC}|turn) \d", line):
        return None
    words = _words(line)[:_LONGEST_MOVE]
    read = _key_move if has_keys else _tower_move
    if written := read(words):
        return written
    # With its input piped in, a program's question ends up on the line of the first move.
    question, _, rest = words.rpartition(" : ")
    if question and not _looks_like_a_move(question) and (written := read(rest)):
        return written
    if (total := _TOTAL.search(words)) and not (_MOVE_SIGNS.search(words) or _TIMING.search(words)):
        return Total(int(total[1] or total[2]))
    is_position = has_keys and not re.search(r"[^01\s,]", line)
    if _looks_like_a_move(words) or (_ROW_OF_NUMBERS.fullmatch(line) and not is_position):
        has_digit = any(character.isdigit() for character in words)
        is_heading = _HEADING_SIGNS.search(words) or (not has_digit and line.rstrip()[-1] == ":")
        return Garbled(bool(is_heading))
    return Remark() if re.search(r"\d", words) and not is_position else None


def _plain(line: str) -> str:
    line = _ESCAPES.sub("", line)
    if not line.isascii():
        letters = unicodedata.normalize("NFKD", line)
        line = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return line.lower()


def _words(line: str) -> str:
    """Words and numbers, one space apart. Marks that set a number off become a colon."""
    line = _STATE.sub(" ", _ARROW.sub(" to ", line))
    # A minus sign must stay, or "disc -1" would be read as "disc 1".
    tokens = re.findall(r"(?<!\S)-\d+|\d+|[^\W\d_]+|[:=?]|(?<=\d)[.)](?=\s*\S)", line)
    return " ".join(":" if token in "=?.)" else token for token in tokens).strip(" :")


def _tower_move(words: str) -> Written | None:
    for pattern in _TOWER_MOVES:
        if found := pattern.fullmatch(words):
            return _trip(*found.groups())
    return None


def _trip(disc: str | None, source: str, target: str) -> Written | None:
    if source.isdigit() != target.isdigit():
        return None
    a, b = (int(pole) if pole.isdigit() else ord(pole) - ord("a") for pole in (source, target))
    return Written(int(disc) if disc else None, a, b, not source.isdigit())


def _key_move(words: str) -> Written | None:
    if not (found := _KEY_MOVE.fullmatch(words)):
        return None
    states = {_STATES[word] for word in (found[1], *found[3].split()) if word in _STATES}
    return Written(int(found[2]), None, min(states, default=None)) if len(states) < 2 else None


def _looks_like_a_move(words: str) -> bool:
    if _MOVE_SIGNS.search(words):
        return True
    first = next((word for word in words.split() if word.isalpha()), "")
    if first in ("moves", "turns"):
        return False
    before_number = re.sub(r"[ :]|\d.*", "", words)
    # A misspelt verb counts only beside a number: by itself it could be somebody's name.
    cutoff = 0.74 if re.search(r"\b\d{1,2}\b", words) else 0.85
    return any(get_close_matches(word[:20], _VERBS, 1, cutoff) for word in (first, before_number))
