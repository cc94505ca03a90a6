"""Names a story or a development by its most typical title, and by the words that mark it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from math import hypot
from textwrap import shorten
from urllib.parse import unquote, unquote_plus

from samestory.analysis.lexicon import Lexicon
from samestory.boilerplate.furniture import headline_of
from samestory.records.addresses import only_link
from samestory.stories.signature import digest_of
from samestory.text.content import Content
from samestory.text.pipeline import Kind
from samestory.text.plain.words import length_of, words_of

_KEYWORDS, _ADDITIONS = 6, 4
_WORD, _NUMBER = int(Kind.WORD), int(Kind.NUMBER)
_KNOWN_WEIGHT = 3  # of a term that the earlier developments had
_LEAST_GAIN_SHARE = 0.35  # of the first addition's
_FLAW_WEIGHT = 0.7
_FEWEST_WORDS = 4
MOST_READ = 24
TITLE_CHARS, LEAD_CHARS = 1000, 300
_TIE = 0.001  # so that flaws count between titles that share nothing
_ESCAPE = re.compile(r"%[0-9A-F]{2}")
_LEAD_WEIGHT = 0.5
_UNTITLED_CHARS = 140
_OPENINGS_KEPT = 4096  # since a growing story is named again and again from nearly the same articles


@dataclass(frozen=True)
class Summary:
    title: str
    keywords: list[str]
    lead: int  # the place of the article that gave the title


@dataclass(frozen=True, slots=True)
class _Terms:
    cleaned: Content
    fitness: float
    words: dict[int, float]  # a unit vector
    with_figures: dict[int, float]
    spellings: dict[int, str]


def summarise(openings: Sequence[Content], lexicon: Lexicon) -> Summary:
    """From each article's title and the start of its text. Of equally typical ones, the first names it."""
    read = [_terms(each, lexicon) for each in openings]
    # Many sites reprinting one side remark do not make it the story.
    totals = _totals({each.cleaned: each.words for each in read}.values())

    def typicality(place: int) -> tuple[bool, float]:
        own = read[place]
        shared = sum([weight * (totals[term] - weight) for term, weight in own.words.items()])
        return bool(own.cleaned.title), round((shared + _TIE) * own.fitness, 6)

    lead = max(range(len(openings)), key=typicality)
    holders = Counter(chain.from_iterable(each.words for each in read))
    heaviest = sorted(totals, key=lambda term: -totals[term] * holders[term] ** 0.5)[:_KEYWORDS]
    return Summary(read[lead].cleaned.title or _start_of(openings[lead]), _spelled(heaviest, read), lead)


def title_among(contents: Sequence[Content], lexicon: Lexicon) -> str:
    """Of whole articles, however many. The sample is the one that a collection's card takes."""
    chosen = set(sorted(contents, key=digest_of)[:MOST_READ])
    sample = [each for each in contents if each in chosen]
    return summarise(
        [Content(each.title[:TITLE_CHARS], each.text[:LEAD_CHARS]) for each in sample], lexicon
    ).title


def additions(own: Sequence[Content], earlier: Sequence[Content], lexicon: Lexicon) -> list[str]:
    """The words, names and figures that most set a development apart from the story's earlier ones."""
    if not earlier:
        return []
    read = [_terms(each, lexicon) for each in own]
    now = _totals(each.with_figures for each in read)
    before = _totals(_terms(each, lexicon).with_figures for each in earlier)
    gains = {term: now[term] / len(own) - _KNOWN_WEIGHT * before.get(term, 0) / len(earlier) for term in now}
    bar = max(_LEAST_GAIN_SHARE * max(gains.values(), default=0), 0)
    heaviest = sorted(gains, key=lambda term: -gains[term])[:_ADDITIONS]
    return _spelled([term for term in heaviest if gains[term] > bar], read)


def _start_of(opening: Content) -> str:
    text = opening.text or opening.title
    return shorten(text, _UNTITLED_CHARS, placeholder="…").removeprefix("…") or text[:_UNTITLED_CHARS]


def _cleaned(opening: Content) -> Content:
    """With no outlet, section or escapes in its title, and no title if that is only an address."""
    title = opening.title
    if " " not in title and _ESCAPE.search(title) and not only_link(title):
        title = unquote_plus(title)
    elif len(_ESCAPE.findall(title)) > 1:
        title = unquote(title)
    return Content(
        "" if only_link(title) else headline_of(" ".join(title.split()), has_body=False), opening.text
    )


def _fitness(title: str) -> float:
    """An editor would rather show a whole statement than a question, a shout or a fragment."""
    flaws = (
        "?" in title,
        title.isupper(),
        title.endswith(("...", "…")),
        length_of(words_of(title)) < _FEWEST_WORDS,
    )
    return float(_FLAW_WEIGHT ** sum(flaws))


def _totals(vectors: Iterable[dict[int, float]]) -> dict[int, float]:
    totals: dict[int, float] = defaultdict(float)
    for vector in vectors:
        for term, weight in vector.items():
            totals[term] += weight
    return totals


def _spelled(terms: Iterable[int], read: Sequence[_Terms]) -> list[str]:
    """Each as it is most often written."""
    written = ([each.spellings[term] for each in read if term in each.spellings] for term in terms)
    return [max(spellings, key=spellings.count) for spellings in written]


@lru_cache(_OPENINGS_KEPT)
def _terms(opening: Content, lexicon: Lexicon) -> _Terms:
    cleaned = _cleaned(opening)
    story = lexicon.pipeline.story_of(cleaned)
    words, with_figures, spellings = dict[int, float](), dict[int, float](), dict[int, str]()
    # The start of a text may end within a word.
    lead = " ".join(story.sentences).rpartition(" ")[0] or " ".join(story.sentences)
    for text, share in ((story.title, 1.0), (lead, _LEAD_WEIGHT)):
        written = lexicon.pipeline.tokens_of(text)
        tokens = lexicon.look_up(written)
        for spelling, key, rarity, kind in zip(
            written, *(tokens[x].tolist() for x in ("key", "rarity", "kind")), strict=True
        ):
            if kind in (_WORD, _NUMBER) and key not in spellings:
                with_figures[key], spellings[key] = share * rarity, spelling
                if kind == _WORD:
                    words[key] = share * rarity
    return _Terms(cleaned, _fitness(cleaned.title), _unit(words), _unit(with_figures), spellings)


def _unit(weights: dict[int, float]) -> dict[int, float]:
    length = hypot(*weights.values()) or 1
    return {key: weight / length for key, weight in weights.items()}
