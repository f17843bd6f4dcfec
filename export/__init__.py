"""Frames to files: one module draws, and each format has a module."""
