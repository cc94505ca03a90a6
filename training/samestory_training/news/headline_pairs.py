"""Hard pairs of headlines from a labelled feed: python -m samestory_training.news.headline_pairs FEED OUT

Each headline is paired with those that are spelt most like it. Two are one event if they are one development.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer
from sklearn.feature_extraction.text import TfidfVectorizer

from samestory_training.data.dataset import SPLITS, Document, Pair
from samestory_training.data.loading import load_dataset
from samestory_training.evaluation.feeds import feeds_of
from samestory_training.news.saving import save_rows

_NEIGHBOURS = 5
_LEAST_COSINE = 0.15
_TRANSLATED_ONE_IN = 3  # so that they do not outweigh a real feed's pairs


def headline_pairs(documents: Sequence[Document]) -> list[Pair]:
    """By character n-grams, which no bundle reads, so the choice favours none."""
    labelled = {each.title: replace(each, text="") for each in documents if each.title and each.development}
    headlines = list(labelled.values())
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True).fit_transform(labelled)
    cosines = (grams @ grams.T).toarray()
    np.fill_diagonal(cosines, 0)
    nearest = np.argsort(-cosines, kind="stable")[:, :_NEIGHBOURS].tolist()
    places = {(min(a, b), max(a, b)) for a, near in enumerate(nearest) for b in near}
    sides = [(headlines[a], headlines[b]) for a, b in sorted(places) if cosines[a, b] >= _LEAST_COSINE]
    return [Pair(a, b, (a.event, a.development) == (b.event, b.development)) for a, b in sides]


def main(feed: Path, out: Path, translate_to: str | None = None) -> None:
    dataset = load_dataset(feed)
    split_of = {each.title: each.split for each in dataset.documents}  # one only, for a title that recurs
    pairs = [
        (pair, split)
        for split in SPLITS
        for part in feeds_of(dataset, split)
        for pair in headline_pairs([each for each in part.documents if split_of[each.title] == split])
    ]
    titles = {title: title for title in split_of}
    if translate_to:
        from samestory_training.news.translating import translations

        pairs = pairs[::_TRANSLATED_ONE_IN]
        titles = translations([side.title for pair, _ in pairs for side in (pair.a, pair.b)], translate_to)
    rows = [
        {"title_a": titles[x.a.title], "title_b": titles[x.b.title], "same_event": x.label, "split": split}
        for x, split in pairs
        if x.a.title in titles and x.b.title in titles
    ]
    save_rows(rows, out)


if __name__ == "__main__":
    typer.run(main)
