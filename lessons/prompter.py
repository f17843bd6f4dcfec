"""What a teacher reads aloud to make a take."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import count
from string import ascii_lowercase
from typing import NamedTuple

from puzzlereel.jobs.planning.destinations import DEFAULT_FOLDER
from puzzlereel.lessons.plan import LessonRequest, plan_lesson
from puzzlereel.lessons.untimed import LessonJob, UntimedLesson
from puzzlereel.puzzles.errors import InputError
from puzzlereel.speech.forms.passages import Sentence, Word
from puzzlereel.speech.forms.vocabulary import Vocabulary

_PLAIN_WORD = re.compile(r"[(“‘«\"']*[A-Za-zÀ-ÖØ-öø-ɏ][A-Za-zÀ-ÖØ-öø-ɏ'’-]*[)”’»\"'.,;:!?…]*")


class _Prompt(NamedTuple):
    number: int
    line: int
    sentence: Sentence
    respellings: Mapping[str, str]

    def __str__(self) -> str:
        words = " ".join(filter(None, map(self._as_read, self.sentence.pieces)))
        return f"{self.number}. {re.sub(r' (?=[,.;:!?])', '', words)}"

    def _as_read(self, piece: Word) -> str:
        """A word keeps its spelling. Only the voice needs "eh" for A."""
        text = piece.spoken
        if _PLAIN_WORD.fullmatch(piece.written) and len(text.split()) == 1:
            return piece.written
        for word in re.findall(r"[A-Za-z]+(?:-[A-Za-z]{2,})?", piece.written):
            # One letter, such as "é" for e, may be a word of the sentence too.
            if len(spoken := self.respellings.get(word.lower(), "")) > 1:
                text = re.sub(rf"\b{re.escape(spoken)}\b", word, text, count=1)
        return text


def script_lines(name: str, request: LessonRequest) -> Iterator[str]:
    """Each sentence with its number, and an empty line between passages."""
    # The front matter may name the take that is about to be made.
    options = replace(request.options, format=("mp4",), recording=(), force=True)
    job = plan_lesson(name, DEFAULT_FOLDER, replace(request, options=options))[0].jobs[0]
    assert isinstance(job, LessonJob)
    if not (passages := list(_prompts(job.untimed))):
        raise InputError(f"{name} has nothing to read aloud. Write a paragraph under a heading.")
    for index, prompts in enumerate(passages):
        if index:
            yield ""
        yield from map(str, prompts)


def unread_message(lesson: UntimedLesson, spoken: Collection[str]) -> str:
    unread = [p for prompts in _prompts(lesson) for p in prompts if p.sentence.spoken in spoken]
    what, them = ("1 sentence", "it") if len(unread) == 1 else (f"{len(unread)} sentences", "them")
    return "\n".join(
        [
            f"{what} of {lesson.storage.source} could not be found in {lesson.narrator}.",
            *(f"line {each.line}: {each}" for each in unread),
            f"Read {them} into another file, and give that as a further --recording, after"
            f" {lesson.narrator}.",
        ]
    )


def _prompts(lesson: UntimedLesson) -> Iterator[list[_Prompt]]:
    """A passage with a recording of its own is not read again."""
    numbers, vocabulary = count(1), Vocabulary(lesson.screen.words)
    respellings = {letter: vocabulary.find("letters", letter) or "" for letter in ascii_lowercase}
    respellings |= {written.lower(): said for written, said in vocabulary.pairs("say").items()}
    for said, passage in lesson.passages.items():
        sentences = [each for each in passage.sentences if not each.is_mute]
        if sentences and not passage.recording:
            yield [_Prompt(next(numbers), said.line, each, respellings) for each in sentences]
