"""Groups one batch of articles into stories. The order of the input makes no difference."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from app.scoring.analysis import Analysis
from app.stories.clustering import cluster
from app.stories.copies import copy_groups
from app.stories.judge import Judge, Relation
from app.stories.neighbours import Indices, indicator, term_matrix
from app.stories.pairs import ScoredPairs, Track, untracked
from app.stories.signature import digest_of

_NEARLY_AS_CENTRAL = 0.9


@dataclass(frozen=True)
class Story:
    """Articles are places in the batch, in order of id."""

    articles: list[int]
    representative: int
    copies: list[list[int]]
    fullest: frozenset[int] = frozenset()  # the longest article of each wording

    def relations(self) -> dict[int, Relation]:
        """`new` for the representative, and `copy` for all but one of each group of copies."""
        relations: dict[int, Relation] = dict.fromkeys(self.articles, "same_event")
        for group in self.copies:
            kept = {self.representative} if self.representative in group else self.fullest
            relations.update({article: "copy" for article in group if article not in kept})
        relations[self.representative] = "new"
        return relations


def group_into_stories(
    judge: Judge, analyses: Sequence[Analysis], ids: Sequence[str], track: Track = untracked
) -> list[Story]:
    """Each article is in exactly one story. Ids only break ties and order the result."""

    def by_id(articles: Iterable[int]) -> list[int]:
        return sorted(articles, key=lambda article: _natural(ids[article]))

    in_order = by_id(range(len(analyses)))
    stories = [Story([each], each, []) for each in in_order if analyses[each].is_generic]
    if twins := identical_groups(analyses, [each for each in in_order if not analyses[each].is_generic]):
        texts = [analyses[group[0]] for group in twins]
        pairs, terms = ScoredPairs(judge, texts, track), term_matrix(texts)
        labels = cluster(pairs, terms)
        wordings, centrality = copy_groups(pairs, labels), _centrality(terms, labels)
        for members in _grouped(range(len(texts)), labels):
            groups = {
                twins[max(alike, key=lambda text: texts[text].length)][0]: by_id(
                    article for text in alike for article in twins[text]
                )
                for alike in _grouped(members, wordings)
            }
            copies = [group for group in groups.values() if len(group) > 1]
            stories.append(
                Story(
                    articles=by_id(article for group in groups.values() for article in group),
                    representative=twins[_fullest_of_central(members, texts, centrality)][0],
                    copies=sorted(copies, key=lambda group: _natural(ids[group[0]])),
                    fullest=frozenset(groups),
                )
            )
    return sorted(stories, key=lambda story: _natural(ids[story.articles[0]]))


def identical_groups(analyses: Sequence[Analysis], articles: Iterable[int]) -> list[list[int]]:
    """Articles that read the same, earliest first, so that any number of them are scored as one.

    The groups come in an order that only their dates and texts decide.
    """
    places = {
        article: (analysis.published.start if analysis.published else math.inf, digest_of(analysis.content))
        for article in articles
        for analysis in [analyses[article]]
    }
    groups: dict[bytes, list[int]] = defaultdict(list)
    for article in sorted(places, key=places.__getitem__):
        groups[places[article][1]].append(article)
    return list(groups.values())


def _natural(article_id: str) -> tuple[float, str]:
    """Puts "9" before "10"."""
    return (len(article_id) if article_id.isdecimal() else math.inf), article_id


def _grouped(items: Iterable[int], labels: Indices) -> Iterable[list[int]]:
    groups: dict[int, list[int]] = defaultdict(list)
    for item in items:
        groups[labels[item]].append(item)
    return groups.values()


def _centrality(terms: sparse.csr_array, labels: Indices) -> NDArray[np.float64]:
    """The sum of each text's cosines with its story."""
    sums = (indicator(labels, labels.max() + 1).T @ terms).tocsr()
    sums.sort_indices()
    entries = terms.tocoo()
    if not entries.nnz:
        return np.zeros(len(labels))
    products = entries.data * sums[labels[entries.row], entries.col]
    return np.bincount(entries.row, products, len(labels)).astype(np.float64)


def _fullest_of_central(
    members: list[int], texts: Sequence[Analysis], centrality: NDArray[np.float64]
) -> int:
    """Not a teaser, nor a round-up that mentions the event among others. Of equals, the earliest."""
    bar = _NEARLY_AS_CENTRAL * centrality[members].max()
    return max((text for text in members if centrality[text] >= bar), key=lambda text: texts[text].length)
