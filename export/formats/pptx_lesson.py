"""A lesson's deck: a slide for each card, and one with a movie for each animation."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from puzzlereel.export.chunks import Chunk, Pages
from puzzlereel.export.formats.base import Order, Stored
from puzzlereel.export.formats.video import MP4
from puzzlereel.export.talk import told
from puzzlereel.export.writers.deck_places import card_slides
from puzzlereel.export.writers.png import pages
from puzzlereel.scenes.cards.card import Card
from puzzlereel.scenes.reel import Reel


def slide_count(reel: Reel) -> int:
    return sum(len(card_slides(s)) if isinstance(s, Card) else 1 for _, s, _ in told(reel))


def deck_chunks(order: Order) -> list[Chunk]:
    movies = (chunk for _, own in _animations(order) for chunk in MP4.chunks(own))
    return [*_first_stills(order.reel).values(), *movies]


def assemble_deck(order: Order, stored: Stored, target: Path) -> None:
    from puzzlereel.export.writers.deck_lesson import write_lesson_pptx

    remaining, movies = iter(stored), dict[int, Path]()
    pictures = {index: next(pages([next(remaining)[1]])) for index in _first_stills(order.reel)}
    for index, own in _animations(order):
        parts = list(islice(remaining, len(MP4.chunks(own))))
        (movie,) = MP4.assemble(own, parts, target.parent).files
        movies[index] = movie.rename(target.with_name(f"movie-{len(movies) + 1}.mp4"))
    write_lesson_pptx(order.reel, pictures, movies, target)


def _animations(order: Order) -> Iterator[tuple[int, Order]]:
    """Each as a video of its own, after its segment's index. Its frames are those of the MP4."""
    reel = order.reel
    for index, inner, _ in told(reel):
        if not isinstance(inner, Card):
            speech = reel.speech_in(range(*reel.starts[index : index + 2]))
            segment = reel.segments[index]
            own = Reel(segment.screen, (segment,), reel.title, speech, ((0, reel.title),))
            yield index, order._replace(reel=own)


def _first_stills(reel: Reel) -> dict[int, Chunk]:
    """Of each segment that cannot be text alone, by its index."""
    return {
        index: Pages(Reel(inner.screen, (inner,)).as_stills(), range(1))
        for index, inner, _ in told(reel)
        if not isinstance(inner, Card) or inner.board
    }
