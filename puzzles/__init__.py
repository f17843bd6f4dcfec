"""Rules, recursive solvers and transcripts. Standard library only."""
