"""Render with stock manim: `manim scenes/hanoi.py`."""

from puzzlereel.scenes.scene import PuzzleScene


class Hanoi(PuzzleScene):
    puzzle = "hanoi"
    n = 3
