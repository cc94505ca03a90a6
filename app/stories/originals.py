"""Decides which articles of one story are copies, and of which."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from app.scoring.coverage import Wording, covers
from app.text.content import Content
from app.work import checkpoint

_WORDS_LOOKED_UP = 16
_HOLDERS_READ = 64  # of one word
_ORIGINALS_TRIED = 16


def originals_of(wordings: Sequence[Wording]) -> dict[int, int]:
    """For each copy, an article that covers it and is no copy. Of two that cover each other, the first stays.

    Each is tried against the few originals that have most of its rarest words, so the work grows in
    proportion to the story.
    """
    copy_of: dict[int, int] = {}
    seen: dict[Content, int] = {}
    holders: dict[str, list[int]] = defaultdict(list)
    for place in sorted(range(len(wordings)), key=lambda place: -wordings[place].size):
        checkpoint()
        wording = wordings[place]
        original = seen.get(wording.content)
        if original is None:
            held = sorted((len(holders[word]), word) for word in _keys(wording) if word in holders)
            votes = Counter(
                each for _, word in held[:_WORDS_LOOKED_UP] for each in holders[word][:_HOLDERS_READ]
            )
            likely = (each for each, _ in votes.most_common(_ORIGINALS_TRIED))
            original = seen[wording.content] = next(
                (x for x in likely if covers(wordings[x], wording)), place
            )
        if original == place:
            for word in wording.vocabulary | _keys(wording):
                holders[word].append(place)
        else:
            copy_of[place] = original
    return copy_of


def _keys(wording: Wording) -> frozenset[str]:
    return frozenset([wording.link]) if wording.link else wording.news
