"""A beat in words, for subtitles, slide titles, notes and screen readers."""

from puzzlereel.puzzles.listing import call_text
from puzzlereel.puzzles.phrase import plain
from puzzlereel.scenes import intro, words
from puzzlereel.scenes.beat import Act, Beat
from puzzlereel.scenes.picture import Picture


def spoken(picture: Picture, beat: Beat) -> str:
    if beat.act is Act.TITLE:
        return f"{picture.heading}\n{picture.subheading}"
    if beat.act is Act.FORMULA:
        question = words.HOW_MANY.say(picture.language)
        return f"{question}\n{' '.join(intro.recap(picture).split())}"
    return " ".join(plain(beat.caption).split())


def slide_title(picture: Picture, beat: Beat) -> str:
    first_line = spoken(picture, beat).split("\n")[0]
    if beat.act is Act.HOLD:
        return f"{picture.heading}: {first_line}"
    return f"{beat.step.number}. {first_line}" if beat.act is Act.MOVE else first_line


def speaker_notes(picture: Picture, beat: Beat) -> str:
    lines = [spoken(picture, beat)]
    if beat.act is Act.MOVE:
        lines.append(f"{beat.step.number} / {picture.run.total}")
    if beat.step.stack:
        lines.append(" → ".join(call_text(f.call, picture.language) for f in beat.step.stack))
    return "\n".join(lines)


def described(picture: Picture, beat: Beat) -> str:
    """The words, and the position for somebody who cannot see it."""
    text = spoken(picture, beat).replace("\n", ". ")
    if beat.act in (Act.TITLE, Act.FORMULA) or not beat.step.after:
        return text
    return f"{text}. {picture.puzzle.describe(beat.step.after).say(picture.language)}"
