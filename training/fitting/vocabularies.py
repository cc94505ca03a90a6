"""Fits the two vocabularies: the paper's closed one, and the open lexicon."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from app.scoring.lexicon import UNSEEN_NAME_SHARE, Lexicon
from app.scoring.terms import informative_case
from app.scoring.tfidf import Vocabulary, unigrams
from app.text.content import Content
from app.text.pipeline import Pipeline
from training.data.dataset import Document

_CONTACT = re.compile(
    r"[\w.+-]{1,64}@[\w.-]{1,255}"  # e-mail
    r"|\+\d[\d ().-]{7,16}\d|\(?\b\d{3,5}\)?[ .-]{0,2}\d{3,4}[ .-]?\d{3,4}\b|\b\d{3}-\d{4}\b|\d{7,}"
)
# A term of one or two stories is treated as unseen, so that training meets names as serving will.
_FEWEST_STORIES = 3
_MOST_TERMS = 200_000


def without_contacts(text: str) -> str:
    """E-mail addresses and phone numbers must not end up in a bundle."""
    return _CONTACT.sub(" ", text)


def fit_vocabulary(documents: Sequence[Document]) -> Vocabulary:
    """With scikit-learn's smoothed IDF."""
    frequency = Counter(term for each in documents for term in set(unigrams(without_contacts(each.whole))))
    terms = _most_frequent(frequency, 1)
    counts = np.array([frequency[term] for term in terms])
    return Vocabulary(terms, (np.log((len(documents) + 1) / (counts + 1)) + 1).astype(np.float32))


def fit_lexicon(documents: Sequence[Document], pipeline: Pipeline) -> Lexicon:
    """Rarity is counted by story and not by article, or a well-covered event's names would look common."""
    blank = Lexicon(pipeline, [], np.zeros(0, np.float32), np.zeros(0, np.float32))
    stories: defaultdict[object, set[str]] = defaultdict(set)
    seen_inside: Counter[str] = Counter()
    for position, document in enumerate(documents):
        tokens = pipeline.tokens_of(
            without_contacts(pipeline.story_of(Content(document.title, document.text)).whole)
        )
        stories[document.event or position].update(tokens)
        if tokens:
            seen_inside.update({tokens[at] for at in informative_case(blank.look_up(tokens)).nonzero()[0]})
    term = {
        token: pipeline.term_of(token)[0] for token in set().union(*stories.values()) if not token.isspace()
    }
    frequency = Counter(each for tokens in stories.values() for each in {term.get(t, "") for t in tokens})
    seen: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    for token, count in seen_inside.items():
        seen[term.get(token, "")] += count
        capitals[term.get(token, "")] += count * token[0].isupper()
    terms = _most_frequent(frequency, _FEWEST_STORIES)
    counts = np.array([frequency[each] for each in terms])
    total = len(stories) + 1
    rarity = (np.log(total / (counts + 1)) + 1) / (np.log(max(total / _FEWEST_STORIES, 1)) + 1)
    name_share = [(capitals[each] + UNSEEN_NAME_SHARE / 2) / (seen[each] + 1 / 2) for each in terms]
    return Lexicon(pipeline, terms, rarity.astype(np.float32), np.array(name_share, dtype=np.float32))


def _most_frequent(frequency: Counter[str], least: int) -> list[str]:
    common = [term for term, count in frequency.items() if term and count >= least]
    return sorted(sorted(common, key=lambda term: (-frequency[term], term))[:_MOST_TERMS])
