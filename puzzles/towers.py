"""The rules and wording that all Towers of Hanoi puzzles share."""

from dataclasses import dataclass

from puzzlereel.puzzles.phrase import Phrase, plain
from puzzlereel.puzzles.puzzle import Fault, Obstacle, Puzzle
from puzzlereel.puzzles.recursion import Call, Move, Position, action_effect

_MOVE = Phrase(
    "Move [disc {disc}] from pole {a} to pole {b}",
    "Mova o [disco {disc}] do pino {a} para o pino {b}",
)
_MOVE_TOWER = Phrase(
    "Move [discs {low}–{disc}] from pole {a} to pole {b}",
    "Mova os [discos {low}–{disc}] do pino {a} para o pino {b}",
)
_GATHER = Phrase(
    "Gather [discs {low}–{disc}] on pole {b}", "Junte os [discos {low}–{disc}] no pino {b}"
)
_STACKS = Phrase(
    "Discs on each pole, bottom first: {stacks}", "Discos em cada pino, da base ao topo: {stacks}"
)
_AIM = Phrase("Goal: bring [every disc] to pole {b}", "Meta: leve [todos os discos] ao pino {b}")
_ONE_AT_A_TIME = Phrase(
    "Move [one disc] at a time, from the top", "Mova [um disco] por vez, sempre o de cima"
)
_NO_POLE = Phrase("There is no [pole {pole}]", "Não existe o [pino {pole}]")
_EMPTY = Phrase("There is no disc on [pole {a}]", "Não há disco no [pino {a}]")
_NO_DISC = Phrase("There is no [disc {disc}]", "Não existe o [disco {disc}]")
_ELSEWHERE = Phrase("[Disc {disc}] is not on pole {a}", "O [disco {disc}] não está no pino {a}")
_COVERED = Phrase(
    "[Disc {disc}] is under disc {other}: only the top disc may move",
    "O [disco {disc}] está sob o disco {other}: só o de cima pode sair",
)
_STAYS = Phrase("[Disc {disc}] must go to another pole", "O [disco {disc}] deve ir a outro pino")
_NO_ROUTE = Phrase(
    "No disc may go [directly from pole {a} to pole {b}]",
    "Nenhum disco pode ir [direto do pino {a} ao pino {b}]",
)
_ON_SMALLER = Phrase(
    "[Disc {disc}] may not go on a smaller disc", "O [disco {disc}] não pode ficar sobre um menor"
)


def move(disc: int, source: int, target: int) -> Move:
    return Move(disc, source, target)


def top_disc(position: Position, pole: int) -> int:
    """The disc on top of a pole, or 0 if it is empty."""
    return position.index(pole) + 1 if pole in position else 0


@dataclass(frozen=True, kw_only=True, eq=False)
class Towers(Puzzle):
    poles: int = 3
    forbidden: frozenset[tuple[int, int]] = frozenset()
    """The (source, target) pairs of poles that no disc may travel."""

    piece = Phrase("disc", "disco")
    pieces = Phrase("discs", "discos")
    record_fields = ("disc", "from", "to")
    total_separator = ("-" * 42,)

    @property
    def places(self) -> int:
        return self.poles

    @property
    def aim(self) -> Phrase:
        return _AIM.format(b=self.poles - 1)

    @property
    def graph_limit(self) -> int | None:
        return 6 if self.poles == 3 else None

    def start(self, n: int) -> Position:
        return (0,) * n

    def goal(self, n: int) -> Position:
        return (self.poles - 1,) * n

    def allows(self, source: int, target: int) -> bool:
        return source != target and (source, target) not in self.forbidden

    def fault(self, position: Position, move: Move) -> Fault | None:
        disc, a, b = move
        for pole in (a, b):
            if not 0 <= pole < self.poles:
                return Fault(Obstacle.NONSENSE, _NO_POLE.format(pole=pole))
        top = top_disc(position, a)
        if not 1 <= disc <= len(position):
            obstacle, rule = Obstacle.NONSENSE, _NO_DISC if top or disc else _EMPTY
        elif position[disc - 1] != a:
            obstacle, rule = Obstacle.STUCK, _ELSEWHERE
        elif top != disc:
            obstacle, rule = Obstacle.STUCK, _COVERED
        elif a == b:
            obstacle, rule = Obstacle.STUCK, _STAYS
        elif not self.allows(a, b):
            obstacle, rule = Obstacle.ON_THE_WAY, _NO_ROUTE
        elif 0 < top_disc(position, b) < disc:
            obstacle, rule = Obstacle.ON_ARRIVAL, _ON_SMALLER
        else:
            return None
        return Fault(obstacle, rule.format(disc=disc, a=a, b=b, other=top))

    def caption(self, action: Move | Call, before: Position) -> Phrase:
        effect = action_effect(action)
        low, disc = min(effect), max(effect)
        if len({before[moved - 1] for moved in effect}) > 1:
            words = _GATHER
        else:
            words = _MOVE if low == disc else _MOVE_TOWER
        return words.format(low=low, disc=disc, a=before[disc - 1], b=effect[disc])

    def describe(self, position: Position) -> Phrase:
        discs = range(len(position), 0, -1)
        stacks = [[d for d in discs if position[d - 1] == pole] for pole in range(self.poles)]
        return _STACKS.format(stacks=" ".join(map(str, stacks)))

    def lesson(self) -> list[tuple[Move, Phrase]]:
        lesson = [(Move(1, 0, 1), _ONE_AT_A_TIME), (Move(2, 0, 1), _ON_SMALLER.format(disc=2))]
        if not self.allows(0, 2):
            lesson.append((Move(2, 0, 2), _NO_ROUTE.format(a=0, b=2)))
        return lesson

    def transcript_line(self, move: Move) -> str:
        return plain(_MOVE.en).format(disc=move.piece, a=move.source, b=move.target)

    def total_line(self, n: int, total: int) -> str:
        return f"Qtd discos = {n}, total de movimentos = {total}"

    def record(self, move: Move) -> tuple[int | str, ...]:
        return move
