"""Whether two articles of one story bring the same news. The story's other articles are the context."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from samestory.analysis.article import Analysis
from samestory.analysis.cues import CueColumn
from samestory.analysis.tables import Floats, Table, stacked
from samestory.analysis.terms import Term
from samestory.scoring.bundles.classifier import Doubles, probability_of
from samestory.scoring.bundles.manifest import Turn
from samestory.scoring.features import Features
from samestory.scoring.levels.story import is_short
from samestory.scoring.reading import Reading
from samestory.scoring.scorer import Scorer
from samestory.text.content import Content

PLAIN_THRESHOLD = 0.5  # for a bundle without a model of developments
_LEAD_CHARS = 300  # of a text; further down, a report retells the story so far
_UNTITLED_CHARS = 120
_WORD = re.compile(r"[\w'-]+")
_LARGE_STORY = 32  # a collection sees only a sample of a larger one
_NEIGHBOURS = 3
_NEIGHBOUR_SHARPNESS = 8
_PLAIN_SHARPNESS = 10  # of the rule for a bundle without a model: a likeness of 0.5 is an even chance


def same_development(scorer: Scorer, members: Sequence[Reading], known: int = 0) -> Doubles:
    """A square of probabilities. Those between the first `known` members are left at 0."""
    model = scorer.bundle.task("granular")
    settings = model.settings.development
    squares = development_squares(scorer, members, settings.turns if settings else {})
    asked = np.tri(len(members), k=-1, dtype=bool)
    asked[:known] = False
    probabilities = np.zeros(asked.shape)
    if model.development:
        names, places = model.development.settings.features, np.flatnonzero(asked)
        log_odds = model.development.log_odds({name: squares[name].take(places) for name in names})
    else:
        log_odds = _PLAIN_SHARPNESS * (squares["likeness"][asked].astype(float) - 0.5)
    probabilities[asked] = probability_of(log_odds)
    return probabilities + probabilities.T


def development_squares(
    scorer: Scorer, members: Sequence[Reading], turns: Mapping[str, Turn], by_words_only: bool = False
) -> Features:
    """Each feature as a symmetric square over the members."""
    analyses = [member.analysis for member in members]
    heads = [_head(scorer, analysis) for analysis in analyses]
    terms = _dense([head.terms for head in heads])
    # Embedding every long article would double the time that grouping them takes.
    if by_words_only or (turns and 2 * sum(map(is_short, members)) < len(members)):
        vectors = np.full((len(members), 1), np.nan, np.float32)
    else:
        vectors = scorer.embeddings(analyses)
    embedding, tfidf = vectors @ vectors.T, _cosines(terms[Term.TFIDF])
    squares = {"embedding_cosine": embedding, "likeness": (embedding + tfidf) / 2}
    if not turns:
        return squares
    return (
        squares
        | _word_squares(terms, _dense([head.cues for head in heads if head.cues]))
        | _context_squares(vectors, np.where(np.isnan(embedding), tfidf, squares["likeness"]))
        | _turn_squares(heads, turns)
        | _origin_squares(members)
        | _both_ways("length", np.array([[head.length] * len(heads) for head in heads], np.float32))
    )


def _head(scorer: Scorer, analysis: Analysis) -> Analysis:
    title, text = analysis.content.title, analysis.content.text
    if len(text) <= _LEAD_CHARS:
        return analysis
    return scorer.analyse_content(Content(title, text[:_LEAD_CHARS]))


def _word_squares(terms: Floats, cues: Floats) -> Features:
    present, count = cues[CueColumn.PRESENT], terms.shape[1]
    # What all of a story's articles say tells none of its developments from another.
    rarity = np.log((count + 2) / (present.sum(axis=0) + 0.5)) / np.log(count + 2)
    headline, lacks = cues[CueColumn.HEAD_ALIAS] * rarity, 1 - terms[Term.PRESENT].T
    figures = terms[Term.HEAD] * (terms[Term.NUMBER] > 0)
    shared_figures = figures @ terms[Term.PRESENT].T
    slots, fillings = cues[CueColumn.SERIAL_SLOT], cues[CueColumn.FILLED_SERIAL_SLOT]
    return {
        "alias_cosine": _cosines(cues[CueColumn.ALIAS]),
        "common_cosine": _cosines(terms[Term.COMMON]),
        "name_cosine": _cosines(cues[CueColumn.NAME_ALIAS]),
        "inner_cosine": _cosines(cues[CueColumn.ALIAS] * rarity),
        "inner_head_cosine": _cosines(headline),
        **_both_ways("head_found", headline @ present.T / (headline.sum(axis=1, keepdims=True) + 1e-6)),
        **_both_ways("own_names", terms[Term.HEAD_NAME] @ lacks),
        **_both_ways("own_figures", figures @ lacks),
        "shared_figures": np.maximum(shared_figures, shared_figures.T),
        "other_serial": (slots @ slots.T > fillings @ fillings.T).astype(np.float32),
    }


def _context_squares(vectors: Floats, likeness: Floats) -> Features:
    count = len(vectors)
    others = np.where(np.eye(count, dtype=bool), -1, likeness)
    order = np.argsort(-others, axis=1, kind="stable")
    nearest = np.take_along_axis(others, order[:, : min(_NEIGHBOURS, count - 1)], axis=1)
    pull = np.exp(_NEIGHBOUR_SHARPNESS * np.minimum(likeness, nearest.mean(axis=1, keepdims=True)))
    ones = np.ones_like(likeness)
    return {
        "story_size": ones * min(count, _LARGE_STORY),
        "centred_cosine": _cosines(vectors - vectors.sum(axis=0) / (count + 2)),
        "neighbourhood_cosine": _cosines(pull @ vectors),
        **_both_ways("rank", np.argsort(order, axis=1).astype(np.float32)),
        **_both_ways("centrality", ones * (others.sum(axis=1) + 1) / (count - 1)),
    }


def _turn_squares(heads: Sequence[Analysis], turns: Mapping[str, Turn]) -> Features:
    lists = tuple(turn.words for turn in turns.values())
    titles = (head.content.title or head.opening[:_UNTITLED_CHARS] for head in heads)
    has = np.array([_turns_in(title, lists) for title in titles], np.float32).T
    follows = _follows(tuple((name, *turn.sequels) for name, turn in turns.items()))
    is_sequel = ((follows @ has) * (1 - has)).T @ has  # the column has a turn that the row still awaits
    only_one = np.abs(has[:, :, None] - has[:, None])
    return {
        **{f"only_one_{name}": square for name, square in zip(turns, only_one, strict=True)},
        **_both_ways("own_turns", has.T @ (1 - has)),
        "sequel": np.maximum(is_sequel, is_sequel.T),
        "shared_turns": has.T @ has,
    }


def _turns_in(title: str, lists: tuple[str, ...]) -> list[bool]:
    words, turns_of = _WORD.findall(title.lower().replace("’", "'")), _turns_by_phrase(lists)
    has = [False] * len(lists)
    for phrase in turns_of.keys() & (*words, *map("_".join, pairwise(words))):
        for turn in turns_of[phrase]:
            has[turn] = True
    return has


@cache
def _turns_by_phrase(lists: tuple[str, ...]) -> dict[str, list[int]]:
    turns_of: dict[str, list[int]] = {}
    for turn, phrases in enumerate(lists):
        for phrase in phrases.split():
            turns_of.setdefault(phrase, []).append(turn)
    return turns_of


@cache
def _follows(turns: tuple[tuple[str, ...], ...]) -> Floats:
    """Whether the row's turn is news after the column's, given each turn's name and then its sequels."""
    return np.array([[kind in sequels for _, *sequels in turns] for kind, *_ in turns], np.float32)


def _origin_squares(members: Sequence[Reading]) -> Features:
    dates = [member.published for member in members]
    starts, ends = np.array([(date.start, date.end) if date else (np.nan,) * 2 for date in dates]).T / 3600
    middles, after = (starts + ends) / 2, starts[:, None] - ends
    sources = np.array([member.source or "" for member in members], object)
    return {
        "hours_apart": np.abs(middles[:, None] - middles),
        "hours_between": np.maximum(np.maximum(after, after.T), 0),  # none between a day and the next
        "same_source": ((sources[:, None] == sources) & (sources != "")).astype(np.float32),
    }


def _dense(tables: Sequence[Table]) -> Floats:
    """Column x member x key."""
    keys, weights, sizes = stacked(tables)
    distinct, places = np.unique(keys, return_inverse=True)
    dense = np.zeros((weights.shape[1], len(tables), len(distinct)), np.float32)
    dense[:, np.arange(len(tables)).repeat(sizes), places] = weights.T
    return dense


def _cosines(rows: Floats) -> Floats:
    dots = rows @ rows.T
    lengths = np.sqrt(dots.diagonal()) + 1e-6
    return np.asarray(dots / lengths / lengths[:, None])


def _both_ways(name: str, square: Floats) -> Features:
    return {f"least_{name}": np.minimum(square, square.T), f"most_{name}": np.maximum(square, square.T)}
