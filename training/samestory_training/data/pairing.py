"""Pairs made from the articles' event and topic labels, never across splits."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, combinations, islice

from samestory.tasks import Task
from samestory_training.data.dataset import SPLITS, Document, Pair
from samestory_training.data.neighbours import look_alikes

POSITIVES_PER_EVENT = 10
_TOPIC_PAIRS_PER_ARTICLE = 4
_FEWEST_TOPIC_PAIRS, _MOST_TOPIC_PAIRS = 2_000, 20_000
_MOST_LISTED = 200  # up to this many articles, listing all their pairs beats drawing them
_DRAWS_PER_PAIR = 50

_Indexes = tuple[int, int]


def label_pairs(documents: Sequence[Document], seed: int) -> dict[Task, list[Pair]]:
    """Pairs for each task that the documents have labels for."""
    pairs: dict[Task, list[Pair]] = {}
    if any(document.event for document in documents):
        pairs["granular"] = event_pairs(documents, seed)
    if any(document.topic for document in documents):
        count = min(max(_TOPIC_PAIRS_PER_ARTICLE * len(documents), _FEWEST_TOPIC_PAIRS), _MOST_TOPIC_PAIRS)
        pairs["abstract"] = topic_pairs(documents, count, seed)
    return pairs


def event_pairs(
    documents: Sequence[Document],
    seed: int,
    *,
    per_event: int = POSITIVES_PER_EVENT,
    hard: int = 2,
    easy: int = 10,
) -> list[Pair]:
    """Up to `per_event` positives an event; for each, `hard` look-alike and `easy` random negatives."""
    pairs = []
    for members in _by_split(document for document in documents if document.event):
        pairs += _event_pairs(members, random.Random(seed), per_event, hard, easy)
    return pairs


def topic_pairs(documents: Sequence[Document], count: int, seed: int) -> list[Pair]:
    """Up to `count` pairs, half of them positive, shared among the splits by size."""
    labelled = [document for document in documents if document.topic]
    pairs = []
    for members in _by_split(labelled):
        half = max(1, count * len(members) // len(labelled) // 2)
        pairs += _topic_pairs(members, half, random.Random(seed))
    return pairs


def _event_pairs(
    documents: Sequence[Document], rng: random.Random, per_event: int, hard: int, easy: int
) -> list[Pair]:
    def differ(a: int, b: int) -> bool:
        one, other = documents[a], documents[b]
        return one.event != other.event and (one.title, one.text) != (other.title, other.text)

    events = _groups(document.event for document in documents)
    positives = [pair for group in events for pair in _take(_candidates(group, per_event, rng), per_event)]
    wanted = max(len(positives), 1)
    alike = (pair for pair in look_alikes(documents, rng) if differ(*pair))
    negatives = _take(alike, hard * wanted)
    total = (hard + easy) * wanted
    negatives = _take(_candidates(range(len(documents)), total, rng), total, differ, negatives)
    return _labelled(documents, positives, negatives, rng)


def _topic_pairs(documents: Sequence[Document], half: int, rng: random.Random) -> list[Pair]:
    topics = [frozenset((document.topic or "").split("|")) for document in documents]
    # Two articles that are each `science|technology` may or may not share a topic.
    groups = [group for group in _groups(topics) if len(topics[group[0]]) == 1 and len(group) > 1]
    positives = _take(_candidates_within(groups, half, rng), half)
    everyone = range(len(documents))
    negatives = _take(_candidates(everyone, half, rng), half, lambda a, b: topics[a].isdisjoint(topics[b]))
    # With one class missing the other stays, so that the cause can be told later.
    size = min(len(positives), len(negatives)) or half
    return _labelled(documents, positives[:size], negatives[:size], rng)


def _by_split(documents: Iterable[Document]) -> list[list[Document]]:
    listed = list(documents)
    splits = ([document for document in listed if document.split == split] for split in SPLITS)
    return [members for members in splits if members]


def _groups(labels: Iterable[object]) -> list[list[int]]:
    groups = defaultdict(list)
    for index, label in enumerate(labels):
        groups[label].append(index)
    return list(groups.values())


def _candidates(members: Sequence[int], count: int, rng: random.Random) -> Iterator[_Indexes]:
    return _candidates_within([members], count, rng)


def _candidates_within(groups: Sequence[Sequence[int]], count: int, rng: random.Random) -> Iterator[_Indexes]:
    """Pairs inside the groups in random order, enough to find `count` usable ones. May repeat."""
    if sum(map(len, groups)) <= _MOST_LISTED:
        pairs = [pair for group in groups for pair in combinations(group, 2)]
        yield from rng.sample(pairs, len(pairs))
        return
    sizes = list(accumulate(map(len, groups)))
    for _ in range(_DRAWS_PER_PAIR * count):
        group = rng.choices(groups, cum_weights=sizes)[0]
        yield rng.choice(group), rng.choice(group)


def _take(
    candidates: Iterable[_Indexes],
    count: int,
    is_usable: Callable[[int, int], bool] = lambda a, b: True,
    start: Iterable[_Indexes] = (),
) -> list[_Indexes]:
    """`start`, filled up to `count` distinct pairs."""
    taken = dict.fromkeys(start)
    ordered = ((min(a, b), max(a, b)) for a, b in candidates if a != b and is_usable(a, b))
    for pair in islice((pair for pair in ordered if pair not in taken), max(0, count - len(taken))):
        taken[pair] = None
    return list(taken)


def _labelled(
    documents: Sequence[Document],
    positives: Sequence[_Indexes],
    negatives: Sequence[_Indexes],
    rng: random.Random,
) -> list[Pair]:
    pairs = [Pair(documents[a], documents[b], True) for a, b in positives]
    pairs += [Pair(documents[a], documents[b], False) for a, b in negatives]
    rng.shuffle(pairs)
    return pairs
