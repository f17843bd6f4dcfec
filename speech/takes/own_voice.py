"""The teacher's voice: a take of the whole script, and the later takes that patch it."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from puzzlereel.puzzles.errors import InputError, RenderError, quoted
from puzzlereel.speech.sound import recordings
from puzzlereel.speech.sound.clips import RATE, Clip, ClipStore
from puzzlereel.speech.takes.finding import Finding
from puzzlereel.speech.takes.take import Take, wording
from puzzlereel.speech.voices.choice import DEFAULTS, Voice
from puzzlereel.speech.voices.piper import PiperVoice

if TYPE_CHECKING:
    from puzzlereel.speech.takes.decoded import DecodedTake

Speak = Callable[[Sequence[str]], Mapping[str, Clip]]
"""Gives the model voice's clip for each text."""

_PHONEMES = {"pt": "pt-br", **{code: code for code in ("es", "fr", "it", "de", "nl", "pl", "ru")}}
"""The languages in which an English voice is made to read. It reads any other as English."""
_MOST_THREADS = 4


class Unread(InputError):
    """No take has these sentences, which are given as they are spoken."""

    def __init__(self, sentences: Sequence[str]) -> None:
        super().__init__(sentences)
        self.sentences = sentences


def model_voice(voice: Voice | None, locale: str) -> Voice:
    """The voice that a take is compared with. Nobody hears it, so it need only be quick.

    It is steady, or chance would decide whether a faint sentence is found.
    """
    language = locale.replace("_", "-").split("-")[0].lower()
    if not isinstance(voice, PiperVoice):
        voice = PiperVoice(DEFAULTS["en"])
    # One from disk may be the English one, fetched by hand.
    phonemes = _PHONEMES.get(language) if voice.name.startswith("en_") else voice.phonemes
    return replace(voice, phonemes=phonemes, is_steady=True)


class OwnVoice:
    def __init__(self, paths: Iterable[Path], folder: Path) -> None:
        """Refuses a file that is missing or is not sound, and writes nothing."""
        self.takes = [Take(path, folder) for path in dict.fromkeys(paths)]
        for take in self.takes:
            if not take.sought:
                next(recordings.blocks(take.path), None)

    def place(self, spoken: str) -> tuple[Take, Finding] | None:
        """In the last take that has it."""
        words = wording(spoken)
        for take in reversed(self.takes):
            if words not in take.sought:
                return None
            if finding := take.sought[words]:
                return take, finding
        return None

    def clip(self, spoken: str, store: ClipStore) -> Clip | None:
        place = self.place(spoken)
        return place and place[0].clip(place[1], store)

    def prepare(self, script: Sequence[str], speak: Speak, store: ClipStore, jobs: int) -> None:
        """Finds and cuts whatever is not stored. Raises Unread if a sentence is in no take."""
        with ExitStack() as stack:

            @cache
            def sound(take: Take) -> "DecodedTake":
                from puzzlereel.speech.takes.decoded import DecodedTake

                return stack.enter_context(closing(DecodedTake(take.path)))

            def cut(take: Take, finding: Finding) -> None:
                store.put(take.clip_key(finding), sound(take).cut(finding.start, finding.stop))

            wordings = set(map(wording, script))
            # Silence is refused before the wait for the voice.
            if new := {take: sound(take) for take in self.takes if wordings - take.sought.keys()}:
                self._search(script, _modelled(script, speak), new)
            places = {spoken: self.place(spoken) for spoken in script}
            if unread := [spoken for spoken, place in places.items() if not place]:
                raise Unread(unread)
            uncut = [(t, f) for t, f in filter(None, set(places.values())) if not t.clip(f, store)]
            for take, _ in uncut:
                sound(take)
            pool = ThreadPoolExecutor(min(jobs, _MOST_THREADS))
            stack.callback(pool.shutdown, cancel_futures=True)
            list(pool.map(lambda place: cut(*place), uncut))

    def remarks(self, spoken: str) -> Iterator[str]:
        """What the teacher should know of the reading that is used."""
        if not (place := self.place(spoken)):
            return
        take, finding = place
        where = f"{take.path.name} at {_clock(finding.start)}"
        earlier = self.takes[: self.takes.index(take)]
        if finding.is_doubtful:
            yield (
                f"{where} may not say quite {quoted(spoken, 80)}. Listen, and if it is wrong, read"
                " it again into a further recording."
            )
        elif finding.passed_over is not None:
            yield (
                f"{quoted(spoken, 80)} is from {where}, since the reading at"
                f" {_clock(finding.passed_over)} seems not to be whole."
            )
        elif any(each.sought.get(wording(spoken)) for each in earlier):
            yield f"{where} replaces the earlier reading of {quoted(spoken, 80)}."

    def _search(
        self, script: Sequence[str], clips: Mapping[str, Clip], new: Mapping[Take, "DecodedTake"]
    ) -> None:
        from puzzlereel.speech.takes.judging import Models, findings

        wordings = [*map(wording, script)]
        models = Models(wordings, {wording(text): clips[text] for text in script})
        lacking = set(wordings)
        for take in self.takes:
            if take in new:
                found = findings(new[take].power, models, lacking)
                if not found and not any(take.sought.values()):
                    reason = (
                        "has no sentence of this lesson that can be made out. Check that it is the"
                        " right file, and that it reads what --script prints"
                    )
                    raise recordings.refusal(take.path, reason)
                take.learn(models.clips, found)
            lacking -= {words for words, each in take.sought.items() if each}


def _modelled(script: Sequence[str], speak: Speak) -> Mapping[str, Clip]:
    try:
        return speak(script)
    except RenderError as error:
        # A take cannot do without a voice, so that way out is not offered.
        cause = re.sub(r"[\s,]*[Oo]r (choose )?the voice 'none'.*", "", str(error))
        raise RenderError(f"A recording is compared with a synthetic voice. {cause}") from error


def _clock(sample: int) -> str:
    minutes, seconds = divmod(sample // RATE, 60)
    return f"{minutes}:{seconds:02}"
