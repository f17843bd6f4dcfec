"""The picture: what is shown when, where it goes, and the manim mobjects that draw it."""
