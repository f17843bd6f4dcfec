"""One file of the teacher's, and what is known of where its sentences are.

That knowledge is stored beside the clips, under the file's content. A sentence that was found
keeps its place through every edit of the others, so its sound and its pictures stay current.
"""

import json
import re
import uuid
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from puzzlereel.speech.sound import recordings
from puzzlereel.speech.sound.clips import RATE, Clip, ClipStore
from puzzlereel.speech.takes.finding import Finding

_VERSION = 4
"""Raise this when the same sentence would be found elsewhere."""
_CLEARLY_BETTER = 0.02
_SAME_PLACE = RATE * 3 // 10


def wording(spoken: str) -> str:
    """What names a sentence in a take. Capitals and commas cannot be heard."""
    return " ".join(re.sub(r"^[^\w]+|[^\w?]+$", "", word) for word in spoken.casefold().split())


class Take:
    def __init__(self, path: Path, folder: Path, is_whole: bool = False) -> None:
        """One that `is_whole` is a single passage's, and is not cut."""
        self.path, self.key = path, recordings.recording_key(path)
        name = sha256(f"{_VERSION} {is_whole} {self.key}".encode()).hexdigest()[:32]
        self.file = folder / f"{name}.take"

    @cached_property
    def sought(self) -> dict[str, Finding | None]:
        """By wording, of this script and of its earlier versions. None is for one not found."""
        with suppress(OSError, ValueError, TypeError, AttributeError):
            stored = json.loads(self.file.read_bytes())
            return {
                words: each and Finding(each[0], each[1], tuple(each[2]), *each[3:])
                for words, each in stored.items()
            }
        return {}

    def learn(self, script: Collection[str], found: Mapping[str, Finding]) -> None:
        """Stores the outcome of a search, for the sentences that had no place."""
        earlier = {words: each for words, each in self.sought.items() if each}
        for words in script:
            if words not in earlier:
                finding = found.get(words)
                self.sought[words] = finding and _unless_taken(finding, earlier, script)
        self._save()

    def time(self, words: str, recorded: Clip, sentences: Sequence[Clip]) -> None:
        """Stores where the words are in a whole one. `sentences` are the model voice's."""
        from puzzlereel.speech.takes.judging import passage_finding

        self.sought[words] = passage_finding(recorded, sentences)
        self._save()

    def _save(self) -> None:
        stored = {words: each and astuple(each) for words, each in self.sought.items()}
        self.file.parent.mkdir(parents=True, exist_ok=True)
        part = self.file.with_suffix(f".{uuid.uuid4().hex}.part")
        part.write_text(json.dumps(stored), encoding="ascii")
        part.replace(self.file)

    def clip_key(self, finding: Finding) -> str:
        return f"{self.key} from {finding.start} to {finding.stop}"

    def clip(self, finding: Finding, store: ClipStore) -> Clip | None:
        clip = store.get(self.clip_key(finding))
        return clip and replace(clip, words=finding.words)


def _unless_taken(
    finding: Finding, earlier: Mapping[str, Finding], script: Collection[str]
) -> Finding | None:
    """An edited sentence sounds much like its old self, but that reading has the old words."""
    for words, other in earlier.items():
        shared = min(finding.stop, other.stop) - max(finding.start, other.start)
        if words in script and shared > _SAME_PLACE:
            return None
        if max(abs(finding.start - other.start), abs(finding.stop - other.stop)) < _SAME_PLACE:
            if finding.fit < other.fit + _CLEARLY_BETTER:
                return None
            # The text may have been changed to what was said.
            finding = replace(finding, is_doubtful=True)
    return finding
