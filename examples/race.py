"""Classic against adjacent-only Hanoi, side by side. Render it with: manim -ql race.py"""

from itertools import zip_longest

from manim import DOWN, UP, Scene, Text, VGroup

from puzzlereel.api import Board, steps

DISCS = 3
RIVALS = {"hanoi-classic": "Any two poles", "hanoi": "Neighbours only"}


class Race(Scene):
    def construct(self) -> None:
        boards = {puzzle: Board(puzzle, DISCS).scale(0.52) for puzzle in RIVALS}
        self.add(VGroup(*boards.values()).arrange(buff=0.6))
        lanes = []
        for puzzle, board in boards.items():
            self.add(Text(RIVALS[puzzle], font_size=36).next_to(board, UP, buff=0.4))
            lanes.append([*board.moves(pace=0.4), board.finish(run_time=0.4)])

        for turn, animations in enumerate(zip_longest(*lanes)):
            for puzzle, board in boards.items():
                if turn == len(list(steps(puzzle, DISCS))):
                    self.add(Text(f"{turn} moves", font_size=44).next_to(board, DOWN, buff=0.4))
            self.play(*filter(None, animations))
        self.wait(2)
