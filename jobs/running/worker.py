"""Performs tasks. Run as a module, it takes them from stdin and reports on stdout."""

import gc
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from puzzlereel.export.manim_import import import_manim
from puzzlereel.jobs.running.tasks import Task
from puzzlereel.programs.lifeline import end_with
from puzzlereel.puzzles.errors import cause_of

_REPORT_SECONDS = 0.1


def perform(task: Task, paths: Sequence[Path], threads: int, advance: Callable[[], None]) -> None:
    """Write each of the task's chunks to its path."""
    if task.chunks[0].needs_manim:
        import_manim()
    task.chunks[0].draw(dict(zip(task.chunks, paths, strict=True)), threads, advance)


def failure_of(error: Exception) -> str:
    """Why a task failed, as a sentence."""
    # PyAV names the call that failed, with all its options. An encoder's own library says no more
    # than that it failed, and planning has refused the settings that it would not take.
    if str(getattr(error, "filename", "")).startswith("avcodec_"):
        reason = getattr(error, "strerror", "")
        return f"The encoder failed ({reason}). If memory ran out, try a smaller --size or -j 1."
    if isinstance(error, ImportError):
        first_line = str(error).strip().partition("\n")[0]
        return f"A library cannot be loaded ({first_line}). Install puzzlereel again."
    return cause_of(error)


def main() -> None:
    """Reports are a count of steps done, then None for success or the cause of failure."""
    # Ctrl-C reaches every process of the terminal, and it is the parent that tidies up.
    for number in signal.Signals:
        if number.name in ("SIGINT", "SIGBREAK"):
            signal.signal(number, signal.SIG_IGN)
    end_with(parent=int(sys.argv[1]))
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    unreported, due = 0, 0.0

    def report(message: int | str | None) -> None:
        pickle.dump(message, reports)
        reports.flush()

    def advance() -> None:
        nonlocal unreported, due
        unreported += 1
        if time.monotonic() > due:
            report(unreported)
            unreported, due = 0, time.monotonic() + _REPORT_SECONDS

    try:
        # What imports make lasts as long as the process, so collecting it is wasted time.
        gc.disable()
        if "--load" in sys.argv:
            import_manim(core_only=True)
            import_module("puzzlereel.export.film")
            import_module("puzzlereel.export.writers.video")
            gc.freeze()
        # No other thread may wait on stdin: on Windows, loading a library would wait behind it.
        while sys.stdin.buffer.peek():  # type: ignore[union-attr]
            task, paths, threads = pickle.load(sys.stdin.buffer)
            if task.chunks[0].needs_manim and "manim" not in sys.modules:
                import_manim(core_only=True)
                gc.freeze()
            gc.enable()
            unreported = 0
            perform(task, paths, threads, advance)
            report(None)
            # A task's frames and encoders sit in reference cycles, and would pile up.
            gc.collect()
    except Exception as error:
        report(failure_of(error))
        # The parent may still be writing its order, and ends this process once it has the report.
        sys.stdin.buffer.read()


if __name__ == "__main__":
    main()
