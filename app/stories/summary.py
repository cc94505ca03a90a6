"""Names a story by its most typical title and the words that its articles have in common."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot
from textwrap import shorten

from app.scoring.lexicon import Lexicon
from app.text.content import Content
from app.text.pipeline import Kind

_KEYWORDS = 6
_LEAD_WEIGHT = 0.5
_UNTITLED_CHARS = 140


@dataclass(frozen=True)
class Summary:
    title: str
    keywords: list[str]


def summarise(openings: Sequence[Content], lexicon: Lexicon) -> Summary:
    """From each article's title and the start of its text. Of equally typical ones, the first names it."""
    spellings: dict[int, Counter[str]] = defaultdict(Counter)
    vectors = [_weights(opening, lexicon, spellings) for opening in openings]
    totals: dict[int, float] = defaultdict(float)
    for vector in vectors:
        for term, weight in vector.items():
            totals[term] += weight

    def typicality(place: int) -> tuple[bool, float]:
        shared = sum(weight * (totals[term] - weight) for term, weight in vectors[place].items())
        return bool(openings[place].title), round(shared, 6)

    typical = openings[max(range(len(openings)), key=typicality)]
    start = shorten(typical.text, _UNTITLED_CHARS, placeholder="…").removeprefix("…")
    heaviest = sorted(totals, key=lambda term: -totals[term] * spellings[term].total() ** 0.5)[:_KEYWORDS]
    return Summary(
        typical.title or start or typical.text[:_UNTITLED_CHARS],
        [spellings[term].most_common(1)[0][0] for term in heaviest],
    )


def _weights(opening: Content, lexicon: Lexicon, spellings: dict[int, Counter[str]]) -> dict[int, float]:
    """A unit vector of terms. Notes how each is written."""
    story, weights = lexicon.pipeline.story_of(opening), dict[int, float]()
    # The start of a text may end within a word.
    lead = " ".join(story.sentences).rpartition(" ")[0] or " ".join(story.sentences)
    for text, share in ((story.title, 1.0), (lead, _LEAD_WEIGHT)):
        words = lexicon.pipeline.tokens_of(text)
        tokens = lexicon.look_up(words)
        for word, key, rarity, kind in zip(
            words, *(tokens[x].tolist() for x in ("key", "rarity", "kind")), strict=True
        ):
            if kind == Kind.WORD and key not in weights:
                weights[key] = share * rarity
                spellings[key][word] += 1
    length = hypot(*weights.values()) or 1
    return {key: weight / length for key, weight in weights.items()}
