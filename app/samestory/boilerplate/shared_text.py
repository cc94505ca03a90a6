"""Finds boilerplate that no list knows, by comparing two articles that both carry it."""

from collections.abc import Sequence
from itertools import groupby
from statistics import fmean

import numpy as np

from samestory.analysis.article import Analysis
from samestory.analysis.lexicon import Lexicon
from samestory.text.pipeline import Kind, Story

_RELATED = 0.08  # cosine above which a passage is about the same thing as the rest
_CLEAR_VOICE = 0.04
_LONGEST_UNVOICED_NOTICE = 1500  # characters
_FEWEST_OWN_CHARS = 20
_LEAST_OWN_SHARE = 0.2

_Terms = dict[int, float]


def without_shared_boilerplate(a: Analysis, b: Analysis, lexicon: Lexicon) -> tuple[Story, Story] | None:
    """Both stories without the passages that they share and that have nothing to do with either.

    None when there is no such passage. A shared lead stays, because its names recur in the rest.
    """
    if a.sentence_keys.isdisjoint(b.sentence_keys):
        return None
    story_of, site_voice = lexicon.pipeline.story_of, lexicon.pipeline.site_voice
    stories = story_of(a.content), story_of(b.content)
    shared = {each.lower() for each in stories[0].sentences} & {each.lower() for each in stories[1].sentences}
    rests = ["\n".join(each for each in story.sentences if each.lower() not in shared) for story in stories]
    has_own_titles = stories[0].title.lower() != stories[1].title.lower()
    own_title_chars = min(len(story.title) for story in stories) * has_own_titles
    own_chars = own_title_chars + min(map(len, rests))
    if own_chars < _FEWEST_OWN_CHARS:  # a reprint or an excerpt
        return None
    own_terms = [
        (_terms(story.title, lexicon), _terms(rest, lexicon))
        for story, rest in zip(stories, rests, strict=True)
    ]
    is_wrapped = all({story.sentences[0].lower(), story.sentences[-1].lower()} <= shared for story in stories)
    is_substantial = own_chars >= _LEAST_OWN_SHARE * sum(map(len, shared))
    # Without one of these, the shared text may be the news, and what differs each site's own notices.
    rest_is_news = (
        own_title_chars >= _FEWEST_OWN_CHARS
        or is_wrapped
        or (is_substantial and min(map(site_voice, rests)) < _CLEAR_VOICE)
    )
    notices: set[str] = set()
    for run in {run for story in stories for run in _shared_runs(story, shared)}:
        passage = "\n".join(run)
        if (rest_is_news and len(passage) <= _LONGEST_UNVOICED_NOTICE) or site_voice(passage) >= _CLEAR_VOICE:
            terms = _terms(passage, lexicon)
            if fmean(_closest(terms, side) for side in own_terms) < _RELATED:
                notices.update(run)
    return (_without(stories[0], notices), _without(stories[1], notices)) if notices else None


def _shared_runs(story: Story, shared: set[str]) -> list[tuple[str, ...]]:
    runs = groupby(map(str.lower, story.sentences), key=shared.__contains__)
    return [tuple(run) for is_shared, run in runs if is_shared]


def _without(story: Story, notices: set[str]) -> Story:
    return Story(story.title, tuple(each for each in story.sentences if each.lower() not in notices))


def _terms(text: str, lexicon: Lexicon) -> _Terms:
    tokens = lexicon.read(text)
    tokens = tokens[tokens["kind"] >= int(Kind.WORD)]
    keys, first, counts = np.unique(tokens["key"], return_index=True, return_counts=True)
    weights = (1 + np.log(counts)) * tokens["rarity"][first]
    return dict(zip(keys.tolist(), (weights / np.linalg.norm(weights)).tolist(), strict=True))


def _closest(passage: _Terms, others: Sequence[_Terms]) -> float:
    return max(sum(passage[key] * other[key] for key in passage.keys() & other.keys()) for other in others)
