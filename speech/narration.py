"""Passages become sound and subtitles. Only what the store lacks is spoken or decoded."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from puzzlereel.puzzles.errors import InputError, MissingExtra, RenderError, cause_of
from puzzlereel.speech.cues import Cue, cues, word_times
from puzzlereel.speech.forms.passages import Passage, Sentence, effort
from puzzlereel.speech.sound import recordings
from puzzlereel.speech.sound.clips import Clip, ClipStore
from puzzlereel.speech.sound.track import PlacedClip
from puzzlereel.speech.takes.own_voice import OwnVoice, model_voice
from puzzlereel.speech.takes.take import Take, wording
from puzzlereel.speech.voices.engine import Voice

Report = Callable[[str, int, int], None]
"""Hears a stage, how much is done, and of how much: bytes of `download`, or clips of `speak`."""

BETWEEN_SENTENCES = Fraction(2, 5)
_BETWEEN_BREATHS = Fraction(1, 5)
_SPEAKING_SPEED = 16
_READING_SPEED = 14
"""Letters a second: slow enough to read the captions aloud."""
_SHORTEST_READING = Fraction(6, 5)


@dataclass(frozen=True)
class Narration:
    seconds: Fraction
    """From the first sound to the last."""
    placements: tuple[PlacedClip, ...] = ()
    cues: tuple[Cue, ...] = ()
    words: tuple[Cue, ...] = ()
    """One for each piece of each sentence, in order."""


class Narrator:
    """Keeps its clips in `folder`. With no voice and no takes, text is timed for reading."""

    def __init__(self, folder: Path, voice: Voice | None, locale: str = "en") -> None:
        self.store, self.voice = ClipStore(folder), voice
        self.own_voice: OwnVoice | None = None
        self._model = model_voice(voice, locale)
        self._linked: dict[Path, Take] = {}
        self._model_failure = ""

    @property
    def is_silent(self) -> bool:
        return not (self.voice or self.own_voice)

    def __str__(self) -> str:
        if self.own_voice:
            return " and ".join(take.path.name for take in self.own_voice.takes)
        return f"the voice {self.voice}" if self.voice else "no voice"

    def use_takes(self, paths: Sequence[Path]) -> None:
        """In place of the voice. Refuses one that is not sound, and writes nothing."""
        self.own_voice = OwnVoice(paths, self.store.folder) if paths else None

    def check(self, recording: Path) -> None:
        """Refuses a recording that cannot be used. It writes nothing."""
        if not self.store.get(self._take(recording).key):
            recordings.check_recording(recording)

    def estimate(self, passage: Passage) -> Narration:
        """Loads no voice and writes nothing. It is exact for what is stored."""
        if passage.recording:
            return self._of_recording(passage, passage.recording)
        return self._of_sentences(passage)

    def narrate(
        self, passages: Sequence[Passage], report: Report | None = None, jobs: int = 1
    ) -> list[Narration]:
        def speak(voice: Voice, texts: Sequence[str]) -> dict[str, Clip]:
            wanted = {_key(voice, text): text for text in texts}
            clips = {key: clip for key in wanted if (clip := self.store.get(key))}
            if missing := {key: text for key, text in wanted.items() if key not in clips}:
                clips |= self._spoken(voice, missing, report or (lambda *_: None), jobs)
            return {wanted[key]: clip for key, clip in clips.items()}

        linked = {each: self._take(each.recording) for each in passages if each.recording}
        recorded = {each: self._recorded(take) for each, take in linked.items()}
        script = _texts(each for each in passages if not each.recording)
        if self.own_voice:
            self.own_voice.prepare(script, partial(speak, self._model), self.store, jobs)
        elif self.voice:
            speak(self.voice, script)
        untimed = [p for p, take in linked.items() if _texts([p]) and _whole(p) not in take.sought]
        # Whoever asks for no voice does not want one to be downloaded.
        untimed = [] if self.is_silent else untimed
        try:
            models = speak(self._model, _texts(untimed))
        except MissingExtra:
            pass  # Linked recordings need no extra. Their words' times are then guessed.
        except (InputError, RenderError) as error:
            self._model_failure = str(error)
        else:
            for each in untimed:
                sentences = [models[text] for text in _texts([each])]
                linked[each].time(_whole(each), recorded[each], sentences)
        return [*map(self.estimate, passages)]

    def remarks(self, passage: Passage) -> Iterator[str]:
        """What the teacher should know of their own reading of it, once it is narrated."""
        if passage.recording and _texts([passage]):
            sought = self._take(passage.recording).sought
            guessed = f"The times of the words in {passage.recording.name} are guessed"
            if self._model_failure and _whole(passage) not in sought:
                yield f"{guessed}. {self._model_failure}"
            elif not sought.get(_whole(passage), True):
                yield f"{guessed}, since it does not seem to say this passage."
        elif self.own_voice:
            for text in _texts([passage]):
                yield from self.own_voice.remarks(text)

    def prune(self, passages: Sequence[Passage]) -> None:
        """Deletes the clips that these passages do not use.

        A build with no voice deletes nothing: it is a draft, and the voice will be wanted again.
        """
        if self.is_silent:
            return
        linked = [self._take(each.recording) for each in passages if each.recording]
        # The model's clips spare the wait when one sentence is edited.
        modelled = _texts(each for each in passages if self.own_voice or each.recording)
        keep = [*(take.key for take in linked), *(_key(self._model, text) for text in modelled)]
        for text in _texts(each for each in passages if not each.recording):
            if self.voice:
                keep.append(_key(self.voice, text))
            if self.own_voice and (place := self.own_voice.place(text)):
                keep.append(place[0].clip_key(place[1]))
        self.store.prune(keep)

    def _take(self, recording: Path) -> Take:
        if recording not in self._linked:
            self._linked[recording] = Take(recording, self.store.folder, is_whole=True)
        return self._linked[recording]

    def _recorded(self, take: Take) -> Clip:
        if clip := self.store.get(take.key):
            return clip
        from puzzlereel.speech.sound.levelling import levelled

        sound = levelled(recordings.decoded(take.path))
        assert sound, "decoding refuses silence"
        return self.store.put(take.key, sound.samples, pauses=sound.pauses)

    def _spoken(
        self, voice: Voice, texts: Mapping[str, str], report: Report, jobs: int
    ) -> dict[str, Clip]:
        if not all(map(find_spec, (*voice.packages, "huggingface_hub"))):
            install = "needs the extra 'voice': pip install \"puzzlereel[voice]\"."
            raise MissingExtra(
                "voice",
                f"Finding the sentences in a recording {install}"
                if self.own_voice
                else f"Speaking {install} Or choose the voice 'none' to have captions only.",
            )
        try:
            from puzzlereel.speech.voices.synthesis import speak_all

            return speak_all(voice, texts, self.store, report, jobs)
        except ImportError as error:
            if (error.name or "").startswith("puzzlereel"):
                raise
            raise RenderError(
                f"The voice's libraries do not load ({cause_of(error)}). Install the extra "
                "'voice' again; on Windows it also needs Microsoft's Visual C++ Redistributable. "
                "Or choose the voice 'none' to have captions only."
            ) from error

    def _of_recording(self, passage: Passage, recording: Path) -> Narration:
        take = self._take(recording)
        clip = self.store.get(take.key)
        if clip and (finding := take.sought.get(_whole(passage))):
            clip = replace(clip, words=finding.words)
        seconds = clip.seconds if clip else recordings.check_recording(recording)
        pieces = [piece for sentence in passage.sentences for piece in sentence.pieces]
        return Narration(
            seconds,
            (PlacedClip(Fraction(0), clip),) if clip else (),
            tuple(cues(pieces, seconds, clip)),
            tuple(word_times(pieces, seconds, clip)),
        )

    def _of_sentences(self, passage: Passage) -> Narration:
        placements: list[PlacedClip] = []
        shown: list[Cue] = []
        words: list[Cue] = []
        start = end = Fraction(0)
        for sentence in passage.sentences:
            clip = None if sentence.is_mute else self._clip(sentence.spoken)
            seconds = clip.seconds if clip else self._guessed(sentence)
            if clip:
                placements.append(PlacedClip(start, clip))
            if shown:
                # A cue stays through the pause after it, so that subtitles do not blink.
                shown[-1] = replace(shown[-1], end=start)
            shown += (cue.after(start) for cue in cues(sentence.pieces, seconds, clip))
            words += (cue.after(start) for cue in word_times(sentence.pieces, seconds, clip))
            end = start + seconds
            # A take's clips bring some of their pauses with them.
            is_brief = self.own_voice or sentence.spoken.endswith(",")
            start = end + (_BETWEEN_BREATHS if is_brief else BETWEEN_SENTENCES)
        return Narration(end, tuple(placements), tuple(shown), tuple(words))

    def _clip(self, spoken: str) -> Clip | None:
        if self.own_voice:
            return self.own_voice.clip(spoken, self.store)
        return self.store.get(_key(self.voice, spoken)) if self.voice else None

    def _guessed(self, sentence: Sentence) -> Fraction:
        if not (self.is_silent or sentence.is_mute):
            speed = self.voice.speed if self.voice and not self.own_voice else 1
            return Fraction(effort(sentence.spoken) + 3, _SPEAKING_SPEED) / speed
        letters = max(effort(sentence.spoken), len(sentence.written))
        return max(_SHORTEST_READING, Fraction(letters, _READING_SPEED))


def _key(voice: Voice, spoken: str) -> str:
    return f"{voice.key}\n{spoken}"


def _texts(passages: Iterable[Passage]) -> list[str]:
    return [each.spoken for passage in passages for each in passage.sentences if not each.is_mute]


def _whole(passage: Passage) -> str:
    return wording(passage.spoken)
