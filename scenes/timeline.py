"""Steps laid out as beats in whole frames. Only this module knows about time."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import chain
from math import ceil, floor
from typing import NamedTuple

from puzzlereel.puzzles.errors import InputError
from puzzlereel.puzzles.phrase import plain
from puzzlereel.puzzles.recursion import Call
from puzzlereel.puzzles.steps import Step
from puzzlereel.scenes import intro, words
from puzzlereel.scenes.beat import Act, Beat, piece_left_ready
from puzzlereel.scenes.narration import spoken
from puzzlereel.scenes.picture import Picture

START_SECONDS = 1
END_SECONDS = 2
REFUSAL_SECONDS = 3
RECAP_SECONDS = 4
READABLE_SECONDS = Fraction(2, 5)
FOLLOWABLE_SECONDS = Fraction(1, 8)
"""A move quicker than this is a flicker, not a motion."""
FLASHES_PER_SECOND = 3
"""WCAG's ceiling. A piece that would jump more often than this is blurred instead."""


class Span(NamedTuple):
    """A subtitle or a chapter, from its first frame up to but not including `end`."""

    first: int
    end: int
    text: str


class Timeline:
    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self.run = picture.run
        self.step_count = self.run.step_count
        self._opening = self._laid_out(self._opening_beats(), 0)
        self._moves_first = _end(self._opening)
        closing = self._closing_beats()
        closing_frames = _end(self._laid_out(closing, 0))

        spare = 0
        if picture.duration is None:
            self.step_frames = picture.pace * picture.fps
            self._move_frames = max(_round(self.step_frames * self.step_count), 1)
        else:
            held = self._moves_first + closing_frames
            self._move_frames = spare = _round(picture.duration * picture.fps) - held
            if spare < min(self.step_count, 1):
                raise InputError(
                    f"The opening and the ending alone take {float(held / picture.fps):.3g} s."
                    f" Give a --duration of {floor(held / picture.fps) + 1} or more."
                )
            self.step_frames = Fraction(spare or 1, self.step_count or 1)
        if self.step_count == 0:
            self._move_frames = 0
            closing[-1] = (closing[-1][0], closing[-1][1] + spare / picture.fps)
        self._closing = self._laid_out(closing, self._moves_first + self._move_frames)
        self.frames = _end(self._closing)

        step_seconds = self.step_frames / picture.fps
        hurried = picture.duration is not None
        too_quick = self.step_frames < 1 or (hurried and step_seconds < FOLLOWABLE_SECONDS)
        self.is_lapse = too_quick and self.step_count > 0
        self._readable = step_seconds >= READABLE_SECONDS and not self.is_lapse
        self._captioned = self._readable or not (hurried or self.is_lapse)

    @property
    def seconds(self) -> Fraction:
        return self.frames / self.picture.fps

    @cached_property
    def steady_cost(self) -> int:
        """The fewest moves that a call must make to stay on screen long enough to be read."""
        return 0 if self._captioned else ceil(self._moves_per_second * READABLE_SECONDS)

    @cached_property
    def blurred_pieces(self) -> int:
        """How many of the first pieces move too often for a time-lapse to show their places."""
        if not self.is_lapse:
            return 0
        limit = FLASHES_PER_SECOND * self.run.total / self._moves_per_second
        return max((piece for piece, count in self.run.tally.items() if count > limit), default=0)

    def beats(self, frame: int = 0) -> Iterator[Beat]:
        """The beats from the one that holds this frame. Earlier ones cost nothing."""
        offset = max(frame - self._moves_first, 0)
        if self.is_lapse:
            middle = map(self._lapse_beat, range(offset, self._move_frames))
        else:
            middle = map(self._timed, self._move_beats(max(offset // self.step_frames - 1, 0)))
        for beat in chain(self._opening, middle, self._closing):
            if beat.first + beat.frames > frame:
                yield beat

    def poses(self, first: int = 0, end: int | None = None) -> Iterator[tuple[Beat, float]]:
        """A beat and its progress for each frame."""
        for beat in self.beats(first):
            for frame in range(max(beat.first, first), beat.first + beat.frames):
                if end is not None and frame >= end:
                    return
                yield beat, beat.progress(frame)

    def stills(self, first: int = 0) -> Iterator[Beat]:
        """A beat for each slide: the intro's, the start, and every step."""
        moves = (beat for _, beat in self._move_beats(max(first - len(self._opening), 0)))
        refused = (beat for beat in self._closing if beat.step.fault)
        beats = chain(self._opening[first:], moves, refused)
        return (replace(beat, marked=True) for beat in beats)

    @property
    def still_count(self) -> int:
        return len(self._opening) + self.step_count + bool(self.run.refused)

    def cues(self) -> Iterator[Span]:
        """The words of each beat that lasts long enough to be read."""
        moves = map(self._timed, self._move_beats(0)) if self._readable else ()
        for beat in chain(self._opening, moves, self._closing):
            yield Span(beat.first, beat.first + beat.frames, spoken(self.picture, beat))

    def chapters(self) -> list[Span]:
        """The intro and the top-level steps of the recursion, together covering every frame."""
        starts = {0: words.INTRODUCTION.say(self.picture.language)} if self.picture.intro else {}
        for index, step in self.run.outline():
            # The hold on the start position belongs to the first step.
            first = self._first_frame(index) if index else self._opening[-1].first
            starts[first] = plain(self._caption(step, with_cost=False))
        ends = [*starts, self.frames][1:]
        return [Span(first, end, starts[first]) for first, end in zip(starts, ends, strict=True)]

    def bookmarks(self) -> list[tuple[int, str]]:
        """The top-level steps, each with the index of its first still."""
        return [
            (len(self._opening) + index, plain(self._caption(step, with_cost=False)))
            for index, step in self.run.outline()
        ]

    @property
    def _moves_per_second(self) -> Fraction:
        return (self.run.high - self.run.low) * self.picture.fps / max(self._move_frames, 1)

    def _first_frame(self, index: int) -> int:
        # Rounding each boundary, not each length, keeps fractions of a frame from adding up.
        return self._moves_first + _round(index * self.step_frames)

    def _move_beats(self, first_index: int) -> Iterator[tuple[int, Beat]]:
        lead_in = min(first_index, 1)
        last_piece = 0
        for index, step in enumerate(self.run.steps(first_index - lead_in), first_index - lead_in):
            if index >= first_index:
                yield index, Beat(Act.MOVE, step, self._caption(step), last_piece=last_piece)
            last_piece = piece_left_ready(step)

    def _timed(self, indexed: tuple[int, Beat]) -> Beat:
        index, beat = indexed
        first = self._first_frame(index)
        beat = replace(beat, first=first, frames=self._first_frame(index + 1) - first)
        if self._captioned:
            return beat
        return replace(beat, caption=words.FAST_FORWARD.say(self.picture.language), lit=False)

    def _lapse_beat(self, offset: int) -> Beat:
        index = ceil(Fraction((offset + 1) * self.step_count, self._move_frames)) - 1
        picture = self.picture
        caption = words.LAPSE if self.blurred_pieces else words.FAST_FORWARD
        text = caption.format(pieces=picture.puzzle.pieces.en).say(picture.language)
        step = next(self.run.steps(index))
        return Beat(Act.LAPSE, step, text, first=self._moves_first + offset, lit=False)

    def _caption(self, step: Step, with_cost: bool = True) -> str:
        assert step.action
        caption = self.picture.puzzle.caption(step.action, step.before).say(self.picture.language)
        if with_cost and isinstance(step.action, Call) and 1 < step.action.cost < 10**7:
            return f"{caption} · {intro.moves(self.picture, step.action.cost)}"
        return caption

    def _opening_beats(self) -> list[tuple[Beat, Fraction]]:
        low = self.run.low
        caption = words.AFTER_MOVE.format(number=low) if low else words.START
        rest = Step.rest(low, self.run.position_at(low))
        start = Beat(Act.HOLD, rest, caption.say(self.picture.language))
        lead = intro.opening_beats(self.picture) if self.picture.intro else []
        return [*lead, (start, Fraction(START_SECONDS))]

    def _closing_beats(self) -> list[tuple[Beat, Fraction]]:
        picture, run = self.picture, self.run
        rest = Step.rest(run.high, run.position_at(run.high))
        last_piece = 0
        if self.step_count:
            last_piece = piece_left_ready(next(run.steps(self.step_count - 1)))
        if run.refused and run.refused.fault:
            rule = run.refused.fault.rule.say(picture.language)
            refusal = Beat(Act.MOVE, run.refused, rule, motion=0.6, last_piece=last_piece)
            return [(refusal, Fraction(REFUSAL_SECONDS + END_SECONDS))]
        if run.high < run.total:
            act, caption = Act.HOLD, words.AFTER_MOVE
        elif rest.after == picture.puzzle.goal(picture.n):
            act, caption = Act.SOLVED, words.SOLVED
        else:
            act, caption = Act.HOLD, words.UNSOLVED
        text = caption.format(number=run.high, moves=intro.moves(picture, run.high))
        end = Beat(act, rest, text.say(picture.language), motion=0.4, last_piece=last_piece)
        beats = [(end, Fraction(END_SECONDS))]
        if picture.intro and act is Act.SOLVED:
            recap = replace(end, caption=intro.recap(picture), motion=0)
            beats.append((recap, Fraction(RECAP_SECONDS)))
        return beats

    def _laid_out(self, timed: list[tuple[Beat, Fraction]], first: int) -> list[Beat]:
        beats = []
        for beat, seconds in timed:
            frames = max(_round(seconds * self.picture.fps), 1)
            beats.append(replace(beat, first=first, frames=frames))
            first += frames
        return beats


def _end(beats: list[Beat]) -> int:
    return beats[-1].first + beats[-1].frames


def _round(value: Fraction) -> int:
    return floor(value + Fraction(1, 2))
