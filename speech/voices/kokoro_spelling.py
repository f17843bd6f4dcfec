"""eSpeak's phonemes, spelt as they were in the text that Kokoro learnt from."""

import re

_JOINED = {"aɪ": "I", "aʊ": "W", "eɪ": "A", "oʊ": "O", "ɔɪ": "Y", "dʒ": "ʤ", "tʃ": "ʧ"}
_ENGLISH = {"ɚ": "əɹ", "ɐ": "ə", "ʲ": "", "r": "ɹ", "x": "k", "ɬ": "l", "n\u0329": "ᵊn"}
_NASAL = "\u0303"
# It learnt Portuguese from eSpeak 1.52. Piper has a later one, which spells most words differently.
_PORTUGUESE = {
    "ʲ": "",
    "ʎ": "lj",
    "oʊ": "ow",
    "aw": "aʊ",
    f"ɐ(?!{_NASAL})": "æ",
    f"ɪ{_NASAL}": "j",
    "(?<![aeiouɛɔæ])ɪ": "y",
    rf"n(?=[tdszʃʒfvxl])|(?:(?<={_NASAL})|(?<=eɪ))[nm]\b": "ŋ",
    f"e{_NASAL}": "eɪ",
    f"(?<=[io]){_NASAL}(?!j)": "",
    r"(?<=[pbtdkɡfv])ɾ|ɾ\b(?! [ˈˌ]?[aeiouɛɔæʊw])": "r",
    "ɾ(?=[pbtdkɡfvszʃʒmnl])": "ɾə",
}
_RULES = {
    "en-us": [_JOINED, _ENGLISH, {"ɜːɹ?": "ɜɹ", "ː": "", "ɾ": "T", "ʔ": "t"}],
    "en": [_JOINED, _ENGLISH, {"əʊ": "Q", "eə": "ɛː"}],
    "pt-br": [_PORTUGUESE, _JOINED],
}
"""Patterns, and what replaces them, in order."""


def respelt(phonemes: str, language: str) -> str:
    for rules in _RULES.get(language, [_JOINED]):
        for pattern, spelling in rules.items():
            phonemes = re.sub(pattern, spelling, phonemes)
    return phonemes
