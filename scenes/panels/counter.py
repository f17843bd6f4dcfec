"""The count whose digits name the piece that moves."""

from dataclasses import replace
from itertools import chain
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from puzzlereel.puzzles.errors import InputError
from puzzlereel.puzzles.game import Game
from puzzlereel.puzzles.keys import turns_left
from puzzlereel.scenes.beat import Act, Beat
from puzzlereel.scenes.boards.key_motion import motion_of
from puzzlereel.scenes.boards.views import view_of
from puzzlereel.scenes.drawing.outlines import rounded
from puzzlereel.scenes.drawing.typeset import DIGIT_HEIGHT, LEFT, RIGHT
from puzzlereel.scenes.layout.box import Box
from puzzlereel.scenes.panels.base import HEADING, PADDING, ROW, Panel
from puzzlereel.scenes.panels.values import PanelSize
from puzzlereel.scenes.screen import Screen
from puzzlereel.scenes.theme import ink_on
from puzzlereel.words.catalogue import Phrase

if TYPE_CHECKING:
    from puzzlereel.scenes.drawing.shapes import Label, Shape

CELL, COLUMNS, MOST_COLUMNS = 1.5, 16, 30
_FOOTERS = {"plain": 3 * ROW, "tight": 1.9 * ROW}
_WORDS, _DECIMAL = 15.5, 11.5
"""The room for a Gray code's words: under its digits, or to their left and right."""
_UPPER, _CHIP, _LOWER = 1.3, 2.3, 4.25
"""How far below a row's top its parts stand."""


class DigitColumn(NamedTuple):
    """One piece: a digit, a chip in the piece's colour, and for a Gray code a second digit."""

    band: "Shape"
    chip: "Shape"
    piece: "Label"
    upper: "Label"
    lower: "Label"


class CounterPanel(Panel):
    name = "counter"

    @classmethod
    def check(cls, game: Game) -> None:
        super().check(game)
        if game.puzzle.counter_base is None:
            raise InputError(f"No count in digits follows {game.puzzle_name}'s moves.")

    @classmethod
    def needs(cls, game: Game, screen: Screen) -> list[PanelSize]:
        n, is_gray = max(game.n, 1), view_of(game.puzzle).is_gray_code
        forms = []
        for across in dict.fromkeys(min(n, most) for most in (COLUMNS, MOST_COLUMNS)):
            width = max(across * CELL + 2 * PADDING, 17 if is_gray else 15.5)
            digits = HEADING + ceil(n / across) * _block(is_gray) + PADDING / 2
            for form, merit in {"plain": 1, "tight": 0.3}.items() if is_gray else [("digits", 1)]:
                height = digits + _FOOTERS.get(form, 0)
                forms.append(PanelSize(width, height, height, form, merit))
        if is_gray and n <= COLUMNS:
            width, height = _WORDS + n * CELL + _DECIMAL + 2 * PADDING, _block(is_gray) + PADDING
            forms.append(PanelSize(width, height, height, "beside"))
        return forms

    @property
    def heading(self) -> Phrase:
        key = "panel.move_in_base" if self.game.has_usual_start else "panel.progress_in_base"
        return Phrase("panel.gray_code" if self._is_gray else key, base=self._base)

    def prepare(self) -> None:
        self._is_gray = view_of(self.game.puzzle).is_gray_code
        self.moves = self._is_gray
        self._base = self.game.puzzle.counter_base or 2
        game, places = self.game, self.game.n
        # From the usual start the count is the move's number. Other starts join it part-way.
        self._start = 0
        if not (self._is_gray or game.has_usual_start):
            solved = replace(game, trace=None, window=None)
            self._start = self._base**places - 1 - solved.run.total
        # A wasteful program may count past its pieces' digits.
        while not self._is_gray and self._start + game.run.total >= self._base**places:
            places += 1
        self._columns = [
            DigitColumn(self.shape(), self.shape(), self.label(), self.label(), self.label())
            for _ in range(places)
        ]
        self._notes = [self.label() for _ in range(4)]
        counts_up = not self._is_gray and game.has_usual_start
        self._is_told = self.context.tells_numbers if counts_up else self.context.tells_counts

    def shows_heading(self) -> bool:
        return self.slot.form != "beside"

    def digits(self, beat: Beat) -> list[int]:
        """The count's digits, lowest first: digit k belongs to piece k."""
        base, places = self._base, len(self._columns)
        value = turns_left(beat.step.after) if self._is_gray else self._start + beat.step.number
        if not (self._is_gray or self.context.tells_counts):
            # Zeros in front would tell how far the count will go.
            told = value if self._is_told else 0
            places = sum(place == 0 or told >= base**place for place in range(places))
        return [value // base**place % base for place in range(places)]

    def pose(self, beat: Beat, progress: float) -> None:
        # The bits under the keys change when a key is half turned, and these must agree with them.
        if self._is_gray and motion_of(beat, progress, self.game.n).turned < 0.5:
            beat = replace(beat, step=replace(beat.step, after=beat.step.before))
        super().pose(beat, progress)

    def pose_contents(self, beat: Beat) -> None:
        size, inner, places = self.size, self.inner, len(self._columns)
        across = min(places, max(COLUMNS, int(inner.width / (CELL * size) + 1e-6))) or 1
        rows, block = ceil(places / across) or 1, _block(self._is_gray)
        footer = _FOOTERS.get(self.slot.form, 0) * size
        if self.slot.form == "beside":
            left, width = inner.left + _WORDS * size, inner.width - (_WORDS + _DECIMAL) * size
            height = self.slot.box.height - PADDING * size
            inner = Box(left, inner.bottom, width, height)
        unit = min(
            inner.width / (across * CELL), (inner.height - footer) / (rows * block), 1.5 * size
        )
        cell = min(inner.width / across, 2.3 * unit)
        width, height = across * cell, rows * block * unit
        grid = Box(inner.x - width / 2, inner.y + (footer - height) / 2, width, height)
        if self._is_gray:
            self._pose_words(beat, grid, unit)
        digits = self.digits(beat)
        for piece, digit in enumerate(digits, 1):
            row, place = divmod(piece - 1, across)
            if not self._is_gray:
                # A number ends on its lowest digit. Keys stay in the board's order.
                row, place = rows - 1 - row, across - 1 - place
            left, bottom = grid.left + place * cell, grid.top - (row + 1) * block * unit
            self._pose_column(beat, piece, digit, Box(left, bottom, cell, block * unit), unit)
        for member in chain(*self._columns[len(digits) :]):
            member.hide()

    def _pose_column(self, beat: Beat, piece: int, digit: int, box: Box, unit: float) -> None:
        theme, column, n = self.theme, self._columns[piece - 1], self.game.n
        # In a block, the largest piece is the one that the count is about.
        is_moving = beat.lit and piece in beat.step.pieces[-1:]
        if is_moving:
            band = rounded(box.width, box.height - 0.1 * unit, 0.08)
            column.band.draw(band, theme.panel_highlight, box.x, box.y)
        else:
            column.band.hide()
        if piece <= n and (self._is_told or self._is_gray):
            blue, y = theme.piece(piece, n), box.top - _CHIP * unit
            column.chip.draw(rounded(box.width * 0.88, 1.2 * unit, unit * 0.42), blue, box.x, y)
            if self.screen.can_read(size := min(unit, 1.15 * box.width / len(str(n)))):
                baseline = y - size * DIGIT_HEIGHT / 2
                column.piece.write(str(piece), box.x, baseline, size, ink_on(blue), "bold")
        color = theme.accent_text if is_moving else theme.text
        told = str(digit) if self._is_told else "?"
        shown = [str(beat.step.after[piece - 1]), told] if self._is_gray else [told]
        is_blurred = beat.act is Act.LAPSE and piece <= self.context.blurred
        labels = zip((column.upper, column.lower), shown, (_UPPER, _LOWER), strict=False)
        for label, text, drop in labels:
            y = box.top - drop * unit
            label.write("·" if is_blurred else text, box.x, y, 1.3 * unit, color, "bold")

    def _pose_words(self, beat: Beat, grid: Box, unit: float) -> None:
        """What each row of a Gray code's digits is, and the lower one's value."""
        say, theme, size, inner = self.words.say, self.theme, self.size, self.inner
        # In a time-lapse or a long count, the figure would be a blur or would not fit.
        is_counted = self._is_told and beat.act is not Act.LAPSE and self.game.n <= COLUMNS
        decimal = say("panel.in_decimal", count=turns_left(beat.step.after)) if is_counted else ""
        name, order = say("panel.turns_left"), say("panel.lowest_first") if self.game.n else ""
        if self.slot.form != "beside":
            height = _FOOTERS[self.slot.form] * size / 3
            lines = (name, theme.dim), (order, theme.dim), (decimal, theme.text)
            for row, (text, color) in enumerate(lines):
                box = Box(inner.left, grid.bottom - (row + 1) * height, inner.width, height)
                self._notes[row].fill(text, box, self.heading_size, color)
            return
        height, gap = ROW * size, 0.4 * size
        middles = (_UPPER - 0.47, say(self.heading)), (_CHIP, order), (_LOWER - 0.47, name)
        for label, (drop, text) in zip(self._notes, middles, strict=False):
            bottom = grid.top - drop * unit - height / 2
            box = Box(inner.left, bottom, grid.left - gap - inner.left, height)
            label.fill(text, box, size, theme.dim, align=RIGHT)
        after = box._replace(left=grid.right + gap, width=inner.right - grid.right - gap)
        self._notes[-1].fill(decimal, after, size, theme.text, align=LEFT)


def _block(is_gray: bool) -> float:
    """The height of one row of digits with their pieces."""
    return 4.6 if is_gray else 3.2
