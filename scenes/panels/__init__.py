"""The panels that explain the recursion, as manim mobjects."""
