"""Fits the two vocabularies: the paper's closed one, and the open lexicon."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from samestory.analysis.lexicon import UNSEEN_NAME_SHARE, Lexicon
from samestory.analysis.terms import informative_case
from samestory.analysis.tfidf import Vocabulary, unigrams
from samestory.text.content import Content
from samestory.text.pipeline import Pipeline
from samestory_training.data.dataset import Document

_CONTACT = re.compile(
    r"[\w.+-]{1,64}@[\w.-]{1,255}"  # e-mail
    r"|\+\d[\d ().-]{7,16}\d|\(?\b\d{3,5}\)?[ .-]{0,2}\d{3,4}[ .-]?\d{3,4}\b|\b\d{3}-\d{4}\b|\d{7,}"
)
# A term of one or two stories is treated as unseen, so that training meets names as serving will.
_FEWEST_STORIES = 3
_FEWEST_OF_A_LANGUAGE = 30  # stories; fewer are mostly mistakes of the detector
_COMMON = 0.7  # rarity
_MOST_TERMS = 200_000
# The present year is in every kind of article and names no event, and years to come are in no training data.
# Any weight at all would be too much: where it is a headline's only number, all the numbers would agree.
_PRESENT_YEARS = dict.fromkeys(map(str, range(2021, 2050)), 0.0)


def without_contacts(text: str) -> str:
    """E-mail addresses and phone numbers must not end up in a bundle."""
    return _CONTACT.sub(" ", text)


def fit_vocabulary(documents: Sequence[Document]) -> Vocabulary:
    """With scikit-learn's smoothed IDF."""
    frequency = Counter(term for each in documents for term in set(unigrams(without_contacts(each.whole))))
    terms = _most_frequent(frequency, 1)
    counts = np.array([frequency[term] for term in terms])
    return Vocabulary(terms, (np.log((len(documents) + 1) / (counts + 1)) + 1).astype(np.float32))


def fit_lexicon(documents: Sequence[Document], pipeline: Pipeline, prior: Lexicon | None = None) -> Lexicon:
    """Rarity is counted by story and not by article, or a well-covered event's names would look common.

    A term is as rare as in the language that uses it most, and no rarer than `prior` has it.
    """
    languages, seen_inside = _tokens_by_story(documents, pipeline)
    every_token = {token for stories in languages.values() for tokens in stories.values() for token in tokens}
    term = {token: pipeline.term_of(token)[0] for token in every_token if not token.isspace()}
    rarity = _rarities(
        [
            [{term.get(token, "") for token in each} for each in stories.values()]
            for stories in languages.values()
        ],
        pipeline.stop_rarity,
    )
    if prior:
        known = zip(prior.terms, prior.rarity.tolist(), strict=True)
        rarity |= {each: min(value, rarity.get(each, value)) for each, value in known}
    if pipeline.cue_of:  # which still tells one year from another
        rarity |= _PRESENT_YEARS
    seen: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    for token, count in seen_inside.items():
        seen[term.get(token, "")] += count
        capitals[term.get(token, "")] += count * token[0].isupper()
    terms = sorted(rarity)
    expected = dict(zip(prior.terms, prior.name_share.tolist(), strict=True)) if prior else {}
    name_share = [
        (capitals[each] + expected.get(each, UNSEEN_NAME_SHARE) / 2) / (seen[each] + 1 / 2)
        if each.lower() != each.upper()
        else UNSEEN_NAME_SHARE * rarity[each] ** 4  # in a script without capitals, rarity is the only sign
        for each in terms
    ]
    return Lexicon(
        pipeline,
        terms,
        np.array([rarity[each] for each in terms], np.float32),
        np.array(name_share, np.float32),
    )


def _rarities(languages: Sequence[Sequence[set[str]]], stop_rarity: float) -> dict[str, float]:
    """From the terms of each language's stories."""
    main, *others = sorted(languages, key=len, reverse=True) or [[]]
    rarest = np.log(max((len(main) + 1) / _FEWEST_STORIES, 1)) + 1

    def within(stories: Sequence[set[str]]) -> dict[str, float]:
        counts = Counter(term for story in stories for term in story)
        return {
            term: (np.log((len(stories) + 1) / (counts[term] + 1)) + 1) / rarest
            for term in _most_frequent(counts, _FEWEST_STORIES)
        }

    rarity = within(main)
    # German's `war` must not make a stop word of the main language's.
    floors = {term: stop_rarity + 0.01 for term, value in rarity.items() if value < _COMMON}
    for stories in others:
        if len(stories) >= _FEWEST_OF_A_LANGUAGE:
            for term, value in within(stories).items():
                rarity[term] = min(max(value, floors.get(term, 0)), rarity.get(term, 1))
    return rarity


def _tokens_by_story(
    documents: Sequence[Document], pipeline: Pipeline
) -> tuple[dict[str | None, dict[object, set[str]]], Counter[str]]:
    """Each language's stories with their tokens; and how many articles use a token where its case tells."""
    blank = Lexicon(pipeline, [], np.zeros(0, np.float32), np.zeros(0, np.float32))
    languages: dict[str | None, dict[object, set[str]]] = {}
    seen_inside: Counter[str] = Counter()
    for position, document in enumerate(documents):
        text = without_contacts(pipeline.story_of(Content(document.title, document.text)).whole)
        tokens = pipeline.tokens_of(text)
        language = pipeline.language_of(text).code if pipeline.language_of else None
        stories = languages.setdefault(language or "en", {})
        stories.setdefault(document.event or position, set()).update(tokens)
        if tokens:
            seen_inside.update({tokens[at] for at in informative_case(blank.look_up(tokens)).nonzero()[0]})
    return languages, seen_inside


def _most_frequent(frequency: Counter[str], least: int) -> list[str]:
    common = [term for term, count in frequency.items() if term and count >= least]
    return sorted(sorted(common, key=lambda term: (-frequency[term], term))[:_MOST_TERMS])
