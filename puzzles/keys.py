"""The rules and wording of Spin-out's keys."""

from dataclasses import dataclass

from puzzlereel.puzzles.phrase import Phrase
from puzzlereel.puzzles.puzzle import Fault, Obstacle, Puzzle
from puzzlereel.puzzles.recursion import Call, Move, Position

FLAT, UPRIGHT = 0, 1

_TURN = {
    FLAT: Phrase("Turn [key {key}] flat (open)", "Deite a [chave {key}] (abrir)"),
    UPRIGHT: Phrase("Turn [key {key}] upright (close)", "Levante a [chave {key}] (fechar)"),
}
_TURN_ALL = {
    FLAT: Phrase("Open [keys 1–{key}]: all flat", "Abra as [chaves 1–{key}]: todas deitadas"),
    UPRIGHT: Phrase("Close [keys 1–{key}]: all upright", "Feche as [chaves 1–{key}]: todas em pé"),
}
_LEAVE_ONE = Phrase(
    "Of [keys 1–{last}], leave only key {key} upright",
    "Das [chaves 1–{last}], deixe só a chave {key} em pé",
)
_AIM = Phrase(
    "Goal: turn [every key] flat, so that the bar slides out",
    "Meta: deite [todas as chaves] para a barra sair",
)
_STATES = Phrase("Keys, 1 for upright: {states}", "Chaves, 1 para em pé: {states}")
_FIRST_KEY = Phrase("[Key 1] may always turn", "A [chave 1] sempre pode girar")
_NEXT_KEY = Phrase(
    "So may [the key after the first upright one]",
    "A [chave logo após a primeira em pé] também pode",
)
_NO_KEY = Phrase("There is no [key {key}]", "Não existe a [chave {key}]")
_ALREADY = {
    FLAT: Phrase("[Key {key}] is already flat", "A [chave {key}] já está deitada"),
    UPRIGHT: Phrase("[Key {key}] is already upright", "A [chave {key}] já está em pé"),
}
_AT_THE_GATE = Phrase(
    "[Key {key}] is out of reach: upright key {other} stops at the gate",
    "A [chave {key}] não alcança o giro: a chave {other}, em pé, para na saída",
)
_LOCKED = Phrase(
    "[Key {key}] is locked while key {other} lies flat",
    "A [chave {key}] fica travada com a chave {other} deitada",
)


def turn(key: int, state: int) -> Move:
    return Move(key, 1 - state, state)


def turns_left(position: Position) -> int:
    """The distance from solved: the inverse Gray code, with key 1 as the lowest bit."""
    distance = 0
    for state in reversed(position):
        distance = 2 * distance + (state ^ distance & 1)
    return distance


@dataclass(frozen=True, kw_only=True, eq=False)
class Keys(Puzzle):
    piece = Phrase("key", "chave")
    pieces = Phrase("keys", "chaves")
    record_fields = ("key", "turn")

    @property
    def places(self) -> int:
        return 2

    @property
    def aim(self) -> Phrase:
        return _AIM

    @property
    def graph_limit(self) -> int | None:
        return 8

    def start(self, n: int) -> Position:
        return (UPRIGHT,) * n

    def goal(self, n: int) -> Position:
        return (FLAT,) * n

    def fault(self, position: Position, move: Move) -> Fault | None:
        key = move.piece
        if not 1 <= key <= len(position):
            return Fault(Obstacle.NONSENSE, _NO_KEY.format(key=key))
        if UPRIGHT in position[: max(key - 2, 0)]:
            blocker = position.index(UPRIGHT) + 1
            return Fault(Obstacle.ON_THE_WAY, _AT_THE_GATE.format(key=key, other=blocker))
        if key > 1 and position[key - 2] == FLAT:
            return Fault(Obstacle.ON_ARRIVAL, _LOCKED.format(key=key, other=key - 1))
        if position[key - 1] == move.target:
            return Fault(Obstacle.STUCK, _ALREADY[move.target].format(key=key))
        return None

    def caption(self, action: Move | Call, before: Position) -> Phrase:
        if isinstance(action, Move):
            return _TURN[action.target].format(key=action.piece)
        last = max(action.effect)
        states = [action.effect.get(key, before[key - 1]) for key in range(1, last + 1)]
        if len(set(states)) > 1:
            return _LEAVE_ONE.format(last=last, key=states.index(UPRIGHT) + 1)
        return (_TURN if last == 1 else _TURN_ALL)[states[0]].format(key=last)

    def describe(self, position: Position) -> Phrase:
        return _STATES.format(states=list(position))

    def lesson(self) -> list[tuple[Move, Phrase]]:
        return [
            (turn(3, FLAT), _AT_THE_GATE.format(key=3, other=1)),
            (turn(1, FLAT), _FIRST_KEY),
            (turn(3, FLAT), _NEXT_KEY),
            (turn(2, FLAT), _LOCKED.format(key=2, other=1)),
        ]

    def transcript_line(self, move: Move) -> str:
        return "turn {} {}".format(*self.record(move))

    def total_line(self, n: int, total: int) -> str:
        return f"Num. Passos: {total}"

    def record(self, move: Move) -> tuple[int | str, ...]:
        return move.piece, "O" if move.target == FLAT else "C"
