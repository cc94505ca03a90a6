"""Divides one story into developments. A batch, an arrival and a regrouping all ask `develop`."""

from collections.abc import Sequence

import numpy as np

from samestory.scoring.bundles.classifier import Doubles
from samestory.scoring.judge import Judge
from samestory.scoring.levels.development import same_development
from samestory.scoring.reading import Reading, deciding, read_by

_ARRIVALS_AT_ONCE = 128
_MOST_KNOWN = 128  # earlier articles that those are compared with
_MOST_SEARCHED = 2048  # the latest articles, among which they are chosen


def develop(judge: Judge, arrivals: Sequence[Reading], known: Sequence[Sequence[Reading]] = ()) -> list[int]:
    """A number for each arrival: its place in `known`, or from there on a new one, in order of appearance.

    `known` has a sample of each development that the story already has. Those never merge.
    """
    if len(arrivals) == 1 and not any(known):
        return [len(known)]
    members = [member for sample in known for member in sample]
    if (scorer := deciding(judge.scorer, [*members, *arrivals])) is not judge.scorer:
        judge, members, arrivals = judge.by(scorer), read_by(scorer, members), read_by(scorer, arrivals)
    labels = [number for number, sample in enumerate(known) for _ in sample]
    count, given = len(known), len(members)
    for start in range(0, len(arrivals), _ARRIVALS_AT_ONCE):
        some = arrivals[start : start + _ARRIVALS_AT_ONCE]
        seen = _nearest(judge, members, some)
        numbers = {label: group for group, label in enumerate(dict.fromkeys(labels[at] for at in seen))}
        groups = [numbers[labels[at]] for at in seen]
        compared = [*(members[at] for at in seen), *some]
        square = same_development(judge.scorer, compared, len(seen))
        named = dict(enumerate(numbers))
        for group in join(square, groups, judge.development_threshold):
            if group not in named:
                named[group], count = count, count + 1
            labels.append(named[group])
        members += some
    return labels[given:]


def join(probabilities: Doubles, known: Sequence[int], threshold: float) -> list[int]:
    """Average linkage. The first rows are in the `known` groups, numbered from 0; labels the rest."""
    fixed = max(known, default=-1) + 1
    groups = np.array([*known, *range(fixed, fixed + len(probabilities) - len(known))])
    membership = np.eye(groups[-1] + 1)[groups]
    sizes = membership.sum(axis=0)
    means = membership.T @ probabilities @ membership / np.outer(sizes, sizes)
    means[:fixed, :fixed] = -np.inf
    np.fill_diagonal(means, -np.inf)
    while means.flat[best := int(means.argmax())] >= threshold:
        kept, gone = sorted(divmod(best, len(means)))
        # What is barred to either part, as another known group is, stays barred.
        totals = means[kept] * sizes[kept] + means[gone] * sizes[gone]
        means[kept] = means[:, kept] = totals / (sizes[kept] + sizes[gone])
        means[gone] = means[:, gone] = -np.inf
        sizes[kept] += sizes[gone]
        groups[groups == gone] = kept
    return list(groups[len(known) :].tolist())


def _nearest(judge: Judge, members: Sequence[Reading], arrivals: Sequence[Reading]) -> list[int]:
    """Places of the members to compare with: every arrival's nearest, then its next nearest, and so on."""
    if len(members) <= _MOST_KNOWN:
        return list(range(len(members)))
    recent = max(len(members) - _MOST_SEARCHED, 0)
    ours, theirs = (
        judge.scorer.embeddings([each.analysis for each in side]) for side in (arrivals, members[recent:])
    )
    by_rank = np.argsort(-ours @ theirs.T, axis=1, kind="stable")[:, :_MOST_KNOWN].T.ravel() + recent
    return sorted(list(dict.fromkeys(by_rank.tolist()))[:_MOST_KNOWN])
