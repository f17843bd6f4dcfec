import re
from fractions import Fraction
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st
from support import HOSTILE_TITLE, picture

from puzzlereel.export import subtitles
from puzzlereel.puzzles.catalog import PUZZLES
from puzzlereel.scenes.beat import Act
from puzzlereel.scenes.timeline import Timeline

rates = st.sampled_from([Fraction(10), Fraction(25), Fraction(30000, 1001)])


@given(
    st.sampled_from(list(PUZZLES)),
    st.integers(0, 3),
    rates,
    st.fractions(Fraction(1, 100), 1, max_denominator=100),
    st.booleans(),
    st.data(),
)
def test_beats_tile_the_frames_from_any_start(name, n, fps, pace, intro, data):
    timeline = Timeline(picture(name, n, fps=fps, pace=pace, intro=intro))
    beats = list(timeline.beats())
    assert all(a.first + a.frames == b.first and a.frames for a, b in pairwise(beats))
    poses = list(timeline.poses())
    assert len(poses) == timeline.frames
    first = data.draw(st.integers(0, timeline.frames - 1))
    assert list(timeline.poses(first)) == poses[first:]
    if not intro:
        assert abs(timeline.seconds - 3 - pace * timeline.run.total) <= 2 / fps


def test_a_fractional_pace_does_not_drift():
    timeline = Timeline(picture("hanoi", 7, fps=Fraction(25), pace=Fraction(1, 2)))
    assert timeline.seconds == 3 + Fraction(2186, 2)


def test_a_solved_puzzle_fills_any_duration():
    for seconds in (3, 7):
        timeline = Timeline(picture("hanoi", 0, duration=Fraction(seconds)))
        assert len(list(timeline.poses())) == 10 * seconds


def test_a_time_lapse_keeps_one_caption():
    timeline = Timeline(picture("hanoi", 20, duration=Fraction(30)))
    lapse = [beat for beat in timeline.beats() if beat.act is Act.LAPSE]
    assert (timeline.seconds, len(lapse)) == (30, 270)
    assert len({beat.caption for beat in lapse}) == 1
    assert lapse[-1].step.number == 3**20 - 1
    assert [cue.text for cue in timeline.cues()] == ["Start position", "Solved in 3486784400 moves"]


def test_cues_are_exact_to_the_frame():
    timeline = Timeline(picture("hanoi", 2, fps=Fraction(30), pace=Fraction(55, 100)))
    pattern = r"00:00:(\S+) --> 00:00:(\S+)\n(.*)"
    cues = re.findall(pattern, "".join(subtitles.vtt(timeline)))
    assert cues == re.findall(pattern, "".join(subtitles.srt(timeline)).replace(",", "."))
    for frame, (beat, _) in enumerate(timeline.poses()):
        shown = [text for a, b, text in cues if Fraction(a) <= Fraction(frame, 30) < Fraction(b)]
        assert shown == [re.sub(r"[][]", "", beat.caption)]


def test_a_title_stays_text_in_subtitles():
    timeline = Timeline(picture("hanoi", 1, intro=True, title=f"{HOSTILE_TITLE} --> {{\\an8}}"))
    assert '&lt;/script&gt;&lt;b&gt;&amp;" --&gt;' in "".join(subtitles.vtt(timeline))
    first = next(subtitles.srt(timeline)).splitlines()[2]
    assert not re.search(r"<[/b]|-->|\{\\", first)
    assert first.replace("\u2060", "") == timeline.picture.title


def test_youtube_chapters_meet_its_rules():
    timeline = Timeline(picture("hanoi", 4, intro=True))
    lines = subtitles.youtube_chapters(timeline)
    starts = [int(line[:2]) * 60 + int(line[3:5]) for line in lines]
    assert lines[0] == "00:00 Introduction\n" and len(lines) == 4
    assert all(b - a >= 10 for a, b in pairwise([*starts, timeline.seconds]))
    assert all(chapter.text in "".join(lines) for chapter in timeline.chapters())
    assert subtitles.youtube_chapters(Timeline(picture("hanoi", 2))) == []
