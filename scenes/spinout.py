"""Render with stock manim: `manim scenes/spinout.py`."""

from puzzlereel.scenes.scene import PuzzleScene


class SpinOut(PuzzleScene):
    puzzle = "spinout"
    n = 5
