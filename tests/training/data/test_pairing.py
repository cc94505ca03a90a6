from collections import Counter

import pytest

from samestory_training.data.dataset import SPLITS, Document
from samestory_training.data.pairing import event_pairs, topic_pairs


def are_distinct_and_within_splits(pairs):
    keys = {frozenset((pair.a.id, pair.b.id)) for pair in pairs if pair.a.id != pair.b.id}
    return len(keys) == len(pairs) and all(pair.a.split == pair.b.split for pair in pairs)


@pytest.mark.parametrize("size", [8, 250])
def test_event_pairs_follow_the_labels_and_cap_the_positives(size):
    documents = [
        Document(f"{event}-{n}", f"word{event} item{n}", "", SPLITS[event % 2], f"e{event}")
        for event in range(10)
        for n in range(size)
    ]
    pairs = event_pairs([*documents, Document("unlabelled", "word0", "", "train")], seed=0)
    assert all(pair.label == (pair.a.event == pair.b.event) and pair.b.event for pair in pairs)
    assert set(Counter(pair.a.event for pair in pairs if pair.label).values()) == {10}
    assert len(pairs) == 13 * 100
    assert are_distinct_and_within_splits(pairs)


def test_hard_negatives_are_the_look_alikes():
    documents = [Document(str(n), f"theme{n // 4} report{n}", "", "train", f"e{n // 2}") for n in range(200)]
    negatives = [pair for pair in event_pairs(documents, seed=0, hard=1, easy=0) if not pair.label]
    assert len(negatives) == 100
    assert all(pair.a.title.split()[0] == pair.b.title.split()[0] for pair in negatives)


def test_stop_words_alone_still_give_pairs():
    documents = [
        Document(word, word, "", "train", event) for word, event in [("the", "x"), ("of", "x"), ("an", "y")]
    ]
    assert sorted(pair.label for pair in event_pairs(documents, seed=0)) == [False, False, True]


@pytest.mark.parametrize("size", [100, 1_000])
def test_topic_pairs_are_balanced_and_never_in_doubt(size):
    topics = ["science", "sports", "technology", "science|technology"]
    documents = [Document(str(n), "text", "", SPLITS[n % 5 == 0], topic=topics[n % 4]) for n in range(size)]
    pairs = topic_pairs(documents, 200, seed=0)
    assert Counter(pair.label for pair in pairs) == {True: 100, False: 100}
    assert all(pair.label == (pair.a.topic == pair.b.topic) for pair in pairs)
    with_either = [{pair.a.topic, pair.b.topic} for pair in pairs if "|" in pair.a.topic + pair.b.topic]
    assert with_either
    assert all(both == {"science|technology", "sports"} for both in with_either)
    assert are_distinct_and_within_splits(pairs)
    assert pairs == topic_pairs(documents, 200, seed=0) != topic_pairs(documents, 200, seed=1)
