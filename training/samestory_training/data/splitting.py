"""Splits for data that has none, with no article or event on two sides."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import comb

from samestory.tasks import Task
from samestory_training.data.dataset import Dataset, Document, Pair, Split
from samestory_training.data.pairing import POSITIVES_PER_EVENT
from samestory_training.data.partitions import Link, Shares, connected_groups, cut_in_order, grow_regions
from samestory_training.data.sufficiency import FEWEST_PER_CLASS

# Small data gives more to `valid`, and at last does without `test`.
_PLANS: tuple[Shares, ...] = ({"test": 0.15, "valid": 0.15}, {"test": 0.2, "valid": 0.25}, {"valid": 0.3})
_VALID_ONLY_PLANS: tuple[Shares, ...] = ({"valid": 0.15}, {"valid": 0.3})
_SHUFFLES = 20
_LARGEST_WHOLE_GROUP = 0.5  # of all pairs

_Placement = list[Split]  # for each document
_Attempt = tuple[_Placement, Shares, bool]  # the last tells whether it is by time

log = logging.getLogger(__name__)


def split_articles(dataset: Dataset, seed: int) -> Dataset:
    """For articles whose pairs are yet to be made from their labels."""
    documents = dataset.documents
    groups = connected_groups(len(documents), _inseparable(documents))
    attempts = _attempts(documents, groups, Counter(groups), _PLANS, random.Random(seed))
    return moved(dataset, _best(dataset, attempts, lambda placement: _possible_pairs(documents, placement)))


def split_pairs(dataset: Dataset, seed: int, plans: Sequence[Shares] = _PLANS) -> Dataset:
    """For given pairs. They are all kept, unless they chain the articles into one group."""
    documents, rng = dataset.documents, random.Random(seed)
    index = {document.id: position for position, document in enumerate(documents)}
    labelled = [
        (task, pair.label, index[pair.a.id], index[pair.b.id])
        for task, pairs in dataset.pairs.items()
        for pair in pairs
    ]
    links = [(a, b) for _, _, a, b in labelled]
    same_event = [(a, b) for task, label, a, b in labelled if task == "granular" and label]

    def attempts() -> Iterator[_Attempt]:
        whole = connected_groups(len(documents), [*_inseparable(documents), *links])
        weights = Counter(whole[a] for a, _ in links)
        if max(weights.values()) <= _LARGEST_WHOLE_GROUP * len(links):
            yield from _attempts(documents, whole, weights, plans, rng)
        events = connected_groups(len(documents), [*_inseparable(documents), *same_event])
        between = [(events[a], events[b]) for a, b in links]
        yield from _attempts(documents, events, Counter(events), plans, rng, between)

    def count(placement: _Placement) -> dict[str, Counter[tuple[Split, bool]]]:
        counts: dict[str, Counter[tuple[Split, bool]]] = {task: Counter() for task in dataset.pairs}
        for task, label, a, b in labelled:
            counts[task][placement[a], label] += placement[a] == placement[b]
        return counts

    result = moved(dataset, _best(dataset, attempts(), count))
    if lost := len(links) - sum(map(len, result.pairs.values())):
        log.warning(
            "%s: %d of %d pairs are set aside, because their articles fell in different splits; "
            "add a `split` column to choose the splits yourself",
            *(dataset.name, lost, len(links)),
        )
    return result


def ensure_validation(datasets: Sequence[Dataset], task: Task, seed: int) -> list[Dataset]:
    """If no data set has `valid` pairs for the task, each gives up a part of its `train` split."""
    if any(dataset.pairs_in(task, "valid") for dataset in datasets):
        return list(datasets)
    return [_hold_out(dataset, seed) if dataset.pairs_in(task, "train") else dataset for dataset in datasets]


def _hold_out(dataset: Dataset, seed: int) -> Dataset:
    log.warning("%s has no valid split, so a part of its train split is held out", dataset.name)
    pairs = {task: train for task in dataset.pairs if (train := dataset.pairs_in(task, "train"))}
    part = split_pairs(Dataset(dataset.name, dataset.documents_in("train"), pairs), seed, _VALID_ONLY_PLANS)
    return Dataset(
        dataset.name,
        part.documents + [document for document in dataset.documents if document.split != "train"],
        {
            task: part.pairs.get(task, []) + [pair for pair in old if pair.split != "train"]
            for task, old in dataset.pairs.items()
        },
    )


def moved(dataset: Dataset, placement: Sequence[Split]) -> Dataset:
    """Each document in its new split, without the pairs that would then cross splits."""
    old = dataset.documents
    new = {
        id(document): replace(document, split=split) for document, split in zip(old, placement, strict=True)
    }
    pairs = {
        task: [
            Pair(a, b, pair.label)
            for pair in pairs
            if (a := new[id(pair.a)]).split == (b := new[id(pair.b)]).split
        ]
        for task, pairs in dataset.pairs.items()
    }
    return replace(dataset, documents=list(new.values()), pairs=pairs)


def _inseparable(documents: Sequence[Document]) -> Iterator[Link]:
    """Links between the articles of one event, and between copies."""
    first: dict[object, int] = {}
    for index, document in enumerate(documents):
        yield first.setdefault((document.title, document.text), index), index
        if document.event:
            yield first.setdefault(document.event, index), index


def _attempts(
    documents: Sequence[Document],
    groups: Sequence[int],
    weights: Mapping[int, int],
    plans: Sequence[Shares],
    rng: random.Random,
    links: Sequence[Link] = (),
) -> Iterator[_Attempt]:
    """Ways to place the groups, best first. `links` are the pairs that a split may cut."""
    names = sorted(set(groups))
    by_time = _by_time(documents, groups)
    for shares in plans:
        if by_time:
            places = cut_in_order(by_time, weights, shares)
            yield [places.get(group, "train") for group in groups], shares, True
    for shares in plans:
        for _ in range(_SHUFFLES):
            order = rng.sample(names, len(names))
            places = grow_regions(order, links, shares) if links else cut_in_order(order, weights, shares)
            yield [places.get(group, "train") for group in groups], shares, False


def _by_time(documents: Sequence[Document], groups: Sequence[int]) -> list[int]:
    """The groups, newest first and undated last; none if dates are too few to order them."""
    starts: dict[int, float] = {}
    for document, group in zip(documents, groups, strict=True):
        if document.published:
            starts[group] = min(document.published.start, starts.get(group, document.published.start))
    names = sorted(set(groups))
    if 2 * len(starts) < len(names) or len(set(starts.values())) < 3:
        return []
    return sorted(names, key=lambda group: -starts.get(group, float("-inf")))


def _best(
    dataset: Dataset,
    attempts: Iterable[_Attempt],
    count: Callable[[_Placement], Mapping[str, Counter[tuple[Split, bool]]]],
) -> _Placement:
    """The first placement with enough of both classes in each split, else the one nearest to that."""
    everything: _Placement = ["train"] * len(dataset.documents)
    # No split can mend a task that has one class, so such a task has no say.
    tasks = [task for task, n in count(everything).items() if n["train", True] and n["train", False]]
    best, least, had_dates, is_by_time = everything, float("inf"), False, False
    for placement, shares, by_time in attempts:
        counts, had_dates = count(placement), had_dates or by_time
        splits: list[Split] = ["train", *shares]
        shortfall = sum(
            max(0, FEWEST_PER_CLASS[split] - counts[task][split, label])
            for task in tasks
            for split in splits
            for label in (True, False)
        )
        if shortfall < least:
            best, least, is_by_time = placement, shortfall, by_time
        if not shortfall:
            break
    if had_dates and not is_by_time and not least:
        log.warning(
            "%s: split at random, since a split by time would leave a part with too few pairs", dataset.name
        )
    return best


def _possible_pairs(
    documents: Sequence[Document], placement: _Placement
) -> dict[str, Counter[tuple[Split, bool]]]:
    sizes: dict[tuple[str, Split], Counter[str]] = defaultdict(Counter)
    for document, split in zip(documents, placement, strict=True):
        if document.event:
            sizes["granular", split][document.event] += 1
        if document.topic and "|" not in document.topic:
            sizes["abstract", split][document.topic] += 1
    counts: dict[str, Counter[tuple[Split, bool]]] = defaultdict(Counter)
    for (task, split), labels in sizes.items():
        within = [comb(size, 2) for size in labels.values()]
        capped = [min(pairs, POSITIVES_PER_EVENT) for pairs in within] if task == "granular" else within
        counts[task][split, True] = sum(capped)
        counts[task][split, False] = comb(labels.total(), 2) - sum(within)
    return counts
