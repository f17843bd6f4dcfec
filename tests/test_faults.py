"""Interruptions, dead workers and full disks."""

import resource
import signal
from pathlib import Path

import psutil
import pytest
from support import SMALL, start, tree, video_frames, wait_for

LONG = "render hanoi 6 --size 720p -j 2"


def workers_at_work(process):
    wait_for(lambda: list(Path("output").glob(".puzzlereel-*/*")))
    return psutil.Process(process.pid).children(recursive=True)


def is_gone(worker):
    try:
        return worker.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_leaves_the_old_file_and_no_process(number, code):
    Path("output").mkdir()
    Path("output/hanoi-6.mp4").write_text("the previous one")
    process = start(LONG)
    workers = workers_at_work(process)
    process.send_signal(number)
    _, err = process.communicate()
    assert process.returncode == code and "Traceback" not in err
    assert workers and all(map(is_gone, workers))
    assert tree("output") == ["hanoi-6.mp4"]
    assert Path("output/hanoi-6.mp4").read_text() == "the previous one"


def test_after_kill_9_the_workers_end_and_the_next_run_tidies(run):
    process = start(LONG)
    workers = workers_at_work(process)
    process.kill()
    process.communicate()
    wait_for(lambda: all(map(is_gone, workers)), seconds=10)
    assert run(f"render hanoi 0 {SMALL}")[0] == 0
    assert tree("output") == ["hanoi-0.mp4"]


def test_a_dead_worker_fails_only_its_own_output():
    process = start("render hanoi 1,4 --size 720p --fps 10 -j 1")
    (worker,) = workers_at_work(process)
    worker.kill()
    out, err = process.communicate()
    assert process.returncode == 1 and "hanoi-4.mp4 failed" in err and "Traceback" not in err
    assert "failed" in out and tree("output") == ["hanoi-1.mp4"]


@pytest.mark.parametrize("limit", [40_000, 150_000], ids=["while drawing", "while joining"])
def test_a_full_disk_fails_only_what_does_not_fit(limit):
    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    process = start("render spinout 0,5 -f mp4,gif --size 480x270 --fps 10", preexec_fn=fill_up)
    _, err = process.communicate()
    assert process.returncode == 1 and "Free some space" in err and "Traceback" not in err
    assert tree("output") == ["spinout-0.gif", "spinout-0.mp4"]
    assert len(video_frames("output/spinout-0.mp4")) == 30
