"""An export's pairs, measured for the classifier that decides them in a collection."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from samestory.progress import track
from samestory.scoring.bundles.classifier import Doubles
from samestory.scoring.features import Features, select_rows
from samestory.scoring.levels.development import development_squares
from samestory.scoring.levels.story import is_for_story_model, is_short, story_features
from samestory.scoring.reading import Reading
from samestory.scoring.scorer import Scorer
from samestory.text.content import Content
from samestory_training.corrections.export import Export
from samestory_training.corrections.lessons import Lessons, development_lessons, story_lessons
from samestory_training.data.dataset import Document, Pair

Part = Literal["hybrid", "story", "development"]
_PAIRS_AT_ONCE = 2048
_MOST_CONTEXT = 64  # articles of a story, beside those in its pairs


@dataclass(frozen=True)
class Rows:
    pairs: list[Pair]
    lessons: NDArray[np.intp]  # each pair's lesson, or -1 for a pair that editors left alone
    features: Features
    penalty: Doubles

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> "Rows":
        return cls(
            [pair for part in parts for pair in part.pairs],
            np.concatenate([part.lessons for part in parts]),
            {name: np.concatenate([part.features[name] for part in parts]) for name in parts[0].features},
            np.concatenate([part.penalty for part in parts]),
        )

    def only(self, chosen: NDArray[np.bool_]) -> "Rows":
        rows = np.flatnonzero(chosen)
        pairs = [self.pairs[row] for row in rows]
        return Rows(pairs, self.lessons[rows], select_rows(self.features, rows), self.penalty[rows])


def measure(scorer: Scorer, export: Export, seed: int) -> dict[Part, Rows]:
    """For each classifier that a correction bears on."""
    parts: dict[Part, list[Rows]] = defaultdict(list)
    for part, rows in _story_rows(scorer, story_lessons(export, seed)):
        parts[part].append(rows)
    parts["development"] += _development_rows(scorer, export, development_lessons(export, seed), seed)
    return {
        part: Rows.joined(found)
        for part, found in parts.items()
        if any((each.lessons >= 0).any() for each in found)
    }


def _story_rows(scorer: Scorer, lessons: Lessons) -> Iterator[tuple[Part, Rows]]:
    model = scorer.bundle.task("granular")
    has_model = model.story is not None
    for start in track(range(0, len(lessons), _PAIRS_AT_ONCE), f"Measuring {len(lessons):,} pairs"):
        numbers, pairs = zip(*lessons[start : start + _PAIRS_AT_ONCE], strict=True)
        read = _readings(scorer, [side for pair in pairs for side in (pair.a, pair.b)])
        sides = [(read[pair.a], read[pair.b]) for pair in pairs]
        scores = scorer.score([(a.analysis, b.analysis) for a, b in sides])
        rows = Rows(list(pairs), np.array(numbers), story_features(model, sides, scores), scores.gap_penalty)
        are_short = np.array([has_model and is_short(a) and is_short(b) for a, b in sides])
        yield "hybrid", rows.only(~are_short)
        if has_model:
            yield "story", rows.only(are_short & is_for_story_model(scores))


def _development_rows(scorer: Scorer, export: Export, lessons: Lessons, seed: int) -> Iterator[Rows]:
    if not (level := scorer.bundle.task("granular").settings.development):
        return
    by_story, rng = defaultdict(list), random.Random(seed)
    for number, pair in lessons:
        by_story[str(pair.a.event)].append((number, pair))
    for story, own in by_story.items():
        numbers, pairs = zip(*own, strict=True)
        context = rng.sample(export.stories[story], min(len(export.stories[story]), _MOST_CONTEXT))
        read = _readings(scorer, [*(side for pair in pairs for side in (pair.a, pair.b)), *context])
        place = {document: at for at, document in enumerate(read)}
        ends = [place[pair.a] for pair in pairs], [place[pair.b] for pair in pairs]
        squares = development_squares(scorer, list(read.values()), level.turns)
        features = {name: square[ends] for name, square in squares.items()}
        yield Rows(list(pairs), np.array(numbers), features, np.zeros(len(pairs)))


def _readings(scorer: Scorer, documents: Sequence[Document]) -> dict[Document, Reading]:
    contents = {each: Content(each.title, each.text) for each in documents}
    return {
        each: Reading(scorer, content, scorer.analyse_content(content, each.published), source=each.source)
        for each, content in contents.items()
    }
