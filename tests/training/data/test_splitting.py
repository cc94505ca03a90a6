import random
from collections import defaultdict
from datetime import date, timedelta

import pytest

from samestory_training.data.dataset import SPLITS
from samestory_training.data.splitting import ensure_validation
from samestory_training.data.sufficiency import require_trainable


def articles(events, size=3, dated=True):
    return [
        {
            "title": f"Report {n} of event{event}",
            "event": event,
            "published": date(2024, 1, 1) + timedelta(event * size + n) if dated else "",
        }
        for event in range(events)
        for n in range(size)
    ]


def chained_pairs(events):
    """A positive for each event, and random negatives that link all of them."""
    rng = random.Random(0)
    pairs = [{"a": f"{event} early", "b": f"{event} late", "label": 1} for event in range(events)]
    for _ in range(3 * events):
        one, other = rng.sample(range(events), 2)
        pairs.append({"a": f"{one} early", "b": f"{other} late", "label": 0})
    return pairs


def spread(dataset, key):
    """The most splits that any one value of `key` is in."""
    splits = defaultdict(set)
    for document in dataset.documents:
        splits[key(document)].add(document.split)
    return max(map(len, splits.values()))


def test_dated_events_are_split_by_time(load):
    dataset = load(articles(40))
    train, valid, test = ([d.published.start for d in dataset.documents_in(split)] for split in SPLITS)
    assert max(train) < min(valid) <= max(valid) < min(test)
    assert (len(train), len(valid), len(test)) == (84, 18, 18)


@pytest.mark.parametrize("events", [5, 7, 40])
@pytest.mark.parametrize("dated", [True, False])
def test_events_stay_whole_and_both_classes_reach_valid(load, events, dated):
    dataset = load(articles(events, dated=dated))
    assert spread(dataset, lambda document: document.event) == 1
    require_trainable([dataset], "granular")


def test_time_gives_way_when_late_events_have_no_positives(load, caplog):
    singles = [
        {"title": f"Single {n}", "event": f"s{n}", "published": date(2025, 1, 1) + timedelta(n)}
        for n in range(90)
    ]
    require_trainable([load(articles(10) + singles)], "granular")
    assert "split at random" in caplog.text


def test_copies_stay_together(load):
    dataset = load([{"title": f"Story {n // 2}", "topic": n // 2 % 3} for n in range(120)])
    assert spread(dataset, lambda document: document.title) == 1


def test_the_seed_decides_the_split(load):
    rows = articles(30, dated=False)
    assert load(rows, seed=1) == load(rows, seed=1) != load(rows, seed=2)


def test_unconnected_pairs_are_all_kept(load, caplog):
    dataset = load([{"a": f"a{n}", "b": f"b{n}", "label": n % 2} for n in range(100)])
    assert [len(dataset.pairs_in("granular", split)) for split in SPLITS] == [70, 15, 15]
    assert not caplog.text


def test_chained_pairs_lose_few_negatives_and_say_so(load, caplog):
    dataset = load(chained_pairs(200))
    kept = dataset.pairs["granular"]
    assert spread(dataset, lambda document: document.text.split()[0]) == 1
    assert all(pair.a.split == pair.b.split for pair in kept)
    assert sum(pair.label for pair in kept) == 200
    assert len(kept) > 520
    assert f"{800 - len(kept)} of 800 pairs are set aside" in caplog.text
    require_trainable([dataset], "granular")


def test_given_splits_without_valid_load_and_can_be_given_one(load):
    rows = [
        {"a": f"a{n}", "b": f"b{n}", "label": n % 2, "split": "test" if n < 10 else "train"}
        for n in range(70)
    ]
    dataset = load(rows)
    assert not dataset.documents_in("valid")
    (mended,) = ensure_validation([dataset], "granular", seed=0)
    require_trainable([mended], "granular")
    assert mended.pairs_in("granular", "test") == dataset.pairs_in("granular", "test")
    assert len(mended.pairs["granular"]) == 70
    assert ensure_validation([mended, dataset], "granular", seed=0) == [mended, dataset]
