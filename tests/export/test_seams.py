"""Single frames from a warm worker, and the joins between ranges."""

from contextlib import closing
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
from PIL import Image
from support import picture

from puzzlereel.export.chunks import SingleFrame
from puzzlereel.export.encoding import Encoding
from puzzlereel.export.film import film, frames
from puzzlereel.export.writers.join import join_video
from puzzlereel.jobs.running.local import LocalExecutor
from puzzlereel.jobs.running.tasks import tasks_for


def test_one_warm_worker_draws_a_frame_for_each_run():
    reel = picture("hanoi", 1, size=(160, 90), fps=Fraction(5))
    wanted = [pixels.copy() for pixels, _ in frames(reel, range(reel.frames))]
    with closing(LocalExecutor(1, stays_warm=True)) as executor:
        for frame in (reel.frames - 1, 0, reel.frames // 2):
            tasks = tasks_for([SingleFrame(reel, range(frame, frame + 1))])
            *_, last = executor.run(tasks, lambda _: Path("frame.png").absolute())
            assert last.failure is None
            with Image.open("frame.png") as image:
                assert np.array_equal(image, wanted[frame])
        (worker,) = executor._workers
    assert worker.process.poll() is not None


def test_workers_that_start_early_do_the_work_and_none_is_left_running():
    reel = picture("hanoi", 1, size=(160, 90), fps=Fraction(5))
    with closing(LocalExecutor(2)) as executor:
        for _ in range(3):
            executor.warm_up()
        early = list(executor._workers)
        tasks = tasks_for([SingleFrame(reel, range(1))])
        *_, last = executor.run(tasks, lambda _: Path("frame.png").absolute())
    assert last.failure is None and executor._workers == early and len(early) == 2
    assert all(worker.process.poll() is not None for worker in early)


def test_idr_pictures_in_a_row_have_different_ids():
    reel = picture("hanoi", 1, size=(160, 90), fps=Fraction(5))
    spans = [range(1), range(1, 2), range(2, reel.frames)]
    parts = [Path(f"{span.start}.mp4") for span in spans]
    for span, part in zip(spans, parts, strict=True):
        film(reel, span, {Encoding("h264"): part}, 1, lambda: None)
    join_video(parts, {}, "h264", reel, Path("all.mp4"))

    def decoded(path):
        with av.open(path) as movie:
            return [frame.to_ndarray() for frame in movie.decode(video=0)]

    assert np.array_equal(decoded("all.mp4"), [each for part in parts for each in decoded(part)])
    with av.open("all.mp4") as movie:
        samples = [bytes(packet) for packet in movie.demux(video=0) if packet.is_keyframe]
    # After an IDR slice's first 13 bits, the id 0 is a single one, and any other starts with zero.
    is_zero = [bool(each[each.index(b"\x65\x88") + 2] & 4) for each in samples[:3]]
    assert [a != b for a, b in pairwise(is_zero)] == [True, True]
