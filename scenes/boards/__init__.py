"""The puzzles' boards, as manim mobjects."""
