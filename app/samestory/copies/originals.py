"""Decides which articles of one story are copies, and of which. The work grows in proportion to the story."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from samestory.copies import FURNITURE_TOKENS, Wording, covers, may_cover
from samestory.text.content import Content

_WORDS_LOOKED_UP = 16
_HOLDERS_READ = 64  # of one word
_ARTICLES_TRIED = 16
_MOST_HEADLINES_SEARCHED = 1000  # each is looked for in all of them


class Originals:
    """Some articles of one story that are no copies. The one place that chooses a copy's original."""

    def __init__(self) -> None:
        self._wordings: dict[int, Wording] = {}
        self._index = _Index()

    def add(self, key: int, wording: Wording) -> None:
        self._wordings[key] = wording
        self._index.add(key, [wording.link] if wording.link else wording.vocabulary)

    def remove(self, key: int) -> None:
        self._wordings.pop(key, None)

    def covering(self, wording: Wording) -> int | None:
        nearest = self._index.nearest([wording.link] if wording.link else wording.news)
        return first_cover(wording, ((key, self._wordings[key]) for key in nearest if key in self._wordings))


def first_cover(wording: Wording, likely: Iterable[tuple[int, Wording]]) -> int | None:
    return next((key for key, other in likely if covers(other, wording)), None)


def originals_of(wordings: Sequence[Wording]) -> dict[int, int]:
    """For each copy, an article that covers it and is no copy. Of equals, the first stays."""
    firsts: dict[Content, int] = {}
    first_of = [firsts.setdefault(wording.content, place) for place, wording in enumerate(wordings)]
    original_of, originals = {}, Originals()
    for place in sorted(_suspects(wordings, list(firsts.values())), key=lambda x: (-wordings[x].size, x)):
        if (original := originals.covering(wordings[place])) is None:
            originals.add(place, wordings[place])
        else:
            original_of[place] = original
    found = (original_of.get(first, first) for first in first_of)
    return {place: original for place, original in enumerate(found) if original != place}


def _suspects(wordings: Sequence[Wording], places: list[int]) -> set[int]:
    """Those that may cover or be covered. Independent reports are spared a close reading."""
    if len(places) < 2:
        return set()
    if len(places) <= _MOST_HEADLINES_SEARCHED and all(wordings[place].is_headline for place in places):
        return _repeating(wordings, places)
    if any(len(wordings[place].tokens) <= FURNITURE_TOKENS for place in places):
        return set(places)
    suspects, longer = set(), _Index()
    for place in sorted(places, key=lambda place: -len(wordings[place].tokens)):
        wording = wordings[place]
        for other in longer.nearest(wording.tokens):
            if may_cover(wordings[other], wording):
                suspects |= {place, other}
        longer.add(place, wording.tokens)
    return suspects


def _repeating(wordings: Sequence[Wording], places: list[int]) -> set[int]:
    """A bare headline is covered only by one that has all its letters in a row."""
    spelt = ["|".join("".join(words) for words, _ in wordings[place].told) + "|" for place in places]
    everything, starts = "".join(spelt), list(accumulate(map(len, spelt), initial=0))
    suspects = set()
    for place in places:
        claim, holders, at = "".join(wordings[place].headline.words), set(), 0
        while claim and (at := everything.find(claim, at)) >= 0:
            holder = bisect(starts, at) - 1
            holders.add(places[holder])
            at = starts[holder + 1]
        if len(holders) > 1:
            suspects |= holders
    return suspects


class _Index:
    def __init__(self) -> None:
        self._holders: dict[str, list[int]] = defaultdict(list)

    def add(self, place: int, words: Iterable[str]) -> None:
        for word in words:
            self._holders[word].append(place)

    def nearest(self, words: Iterable[str]) -> list[int]:
        """The few articles that have most of the rarest of these words."""
        holders = self._holders
        rarest = sorted((len(holders[word]), word) for word in words if word in holders)[:_WORDS_LOOKED_UP]
        votes = Counter(place for _, word in rarest for place in holders[word][:_HOLDERS_READ])
        return [place for place, _ in votes.most_common(_ARTICLES_TRIED)]
