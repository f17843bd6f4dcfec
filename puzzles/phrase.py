"""Words in both languages. Square brackets mark the part of a caption that takes the accent."""

from typing import Literal, NamedTuple

Language = Literal["en", "pt"]


class Phrase(NamedTuple):
    en: str
    pt: str

    def format(self, **values: object) -> "Phrase":
        return Phrase(self.en.format(**values), self.pt.format(**values))

    def say(self, language: Language) -> str:
        return self.pt if language == "pt" else self.en


def plain(caption: str) -> str:
    """A caption without its accent marks."""
    return caption.replace("[", "").replace("]", "")


def counted(number: int, one: Phrase, many: Phrase, language: Language) -> str:
    return f"{number} {(one if number == 1 else many).say(language)}"
