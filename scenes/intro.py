"""The beats that `--intro` adds."""

from fractions import Fraction

from puzzlereel.puzzles.phrase import counted
from puzzlereel.puzzles.steps import Step
from puzzlereel.scenes import words
from puzzlereel.scenes.beat import Act, Beat, piece_left_ready
from puzzlereel.scenes.picture import Picture


def lesson_size(n: int) -> int:
    """The rules need three pieces to be acted out, and few enough to be seen."""
    return min(max(n, 3), 6)


def opening_beats(picture: Picture) -> list[tuple[Beat, Fraction]]:
    """The title, the goal, the rules and the count, each with its length in seconds."""
    puzzle, language = picture.puzzle, picture.language
    rest = Step.rest(0, picture.start)
    to_goal = Step(0, picture.start, puzzle.goal(picture.n))
    beats = [
        (Beat(Act.TITLE, rest), Fraction(5, 2)),
        (Beat(Act.GOAL, to_goal, puzzle.aim.say(language), motion=0.75), Fraction(4)),
    ]
    position, last_piece = puzzle.start(lesson_size(picture.n)), 0
    for move, rule in puzzle.lesson():
        step = Step.attempt(puzzle, 0, position, move)
        motion = 0.85 if step.fault else 0.5
        beat = Beat(Act.RULE, step, rule.say(language), motion=motion, last_piece=last_piece)
        beats.append((beat, Fraction(4 if step.fault else 3)))
        position, last_piece = step.after, piece_left_ready(step, last_piece)
    from_here = ""
    if not picture.has_usual_start and picture.replay is None:
        from_here = words.FROM_HERE.say(language).format(moves=moves(picture, picture.run.total))
    beats.append((Beat(Act.FORMULA, rest, from_here, motion=0.5), Fraction(6)))
    return beats


def formula_lines(picture: Picture) -> list[str]:
    """The recurrence with its first values, the formula, and this n's total."""
    puzzle = picture.puzzle
    return [
        puzzle.recurrence,
        f"T(0) = 0,  T(1) = {puzzle.solve(1).cost}",
        f"T(n) = {puzzle.formula}",
        f"T({picture.n}) = {moves(picture, puzzle.solve(picture.n).cost)}",
    ]


def recap(picture: Picture) -> str:
    recurrence, _, formula, total = formula_lines(picture)
    # No-break spaces keep each formula on one line.
    return "   ·   ".join(line.replace(" ", "\u00a0") for line in (recurrence, formula, total))


def moves(picture: Picture, count: int) -> str:
    return counted(count, words.MOVE, words.MOVES, picture.language)
