"""Tells a site's template from news by the titles that it stands under, and so in any language."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from itertools import combinations, starmap

from samestory.analysis.lexicon import Lexicon
from samestory.boilerplate.outline import STEM_LETTERS, Outline, key_of
from samestory.text.content import Content
from samestory.text.plain.words import changes, is_figure, length_of

_RELATED = 0.34  # of a title's terms
_MOST_OF_A_TEXT = 0.5
_LONGEST_NOTICE = 1500  # characters; to call a longer text a template takes a third title
_LONGEST_STRAY_TEXT = 600
_FEWEST_TERMS = 3  # of a title, before it means anything that a text has none of them
_LONGEST_FORMULA = 40  # words
_LONGEST_COLUMN_NAME = 4
_SHORTEST_WORD = 4  # letters
_NAME_SHARE = 0.5
_SAMPLES, _SAMPLE_CHARS, _FEWEST_FOUND = 12, 10, 3


def learn_templates(article: Outline, others: Iterable[tuple[Outline, bool | None]]) -> frozenset[int]:
    """The article's passages that also stand under unrelated titles, and have to do with none of them.

    Each other article comes with whether it has the same source, or None where that is unknown. What
    several sources share is more often a quotation, unless it is most of the text.
    """
    templates: set[int] = set()
    witnesses: dict[int, list[Outline]] = defaultdict(list)
    for other, is_same_source in others:
        shared = article.passages.keys() & other.passages.keys()
        if not shared:
            continue
        is_foreign = disagree(article, other) and _is_foreign(article, other, shared)
        is_most = _is_most(article, other, shared)
        if is_foreign and (is_most or is_same_source) and article.size(shared) <= _LONGEST_NOTICE:
            templates |= shared
        elif (is_most or is_same_source is not False) and (is_foreign or _have_own_subjects(article, other)):
            for key in shared:
                witnesses[key].append(other)
    are_apart = cache(lambda a, b: disagree(a, b) or _have_own_subjects(a, b))
    templates.update(
        key for key, found in witnesses.items() if any(starmap(are_apart, combinations(found, 2)))
    )
    return frozenset(templates)


def disagree(a: Outline, b: Outline) -> bool:
    """Whether the titles have nothing to do with each other."""
    return len(a.terms & b.terms) < _RELATED * min(len(a.terms), len(b.terms))


def is_named_in(words: Iterable[str], text: str) -> bool:
    """Whether the text has the beginning of one of these words. Short ones are in any text."""
    lowered = text.lower()
    return any(word[:STEM_LETTERS] in lowered for word in words if len(word) >= _SHORTEST_WORD)


def is_column_title(a: Outline, b: Outline, is_same_source: bool) -> bool:
    """Whether the one title of both names a section, a column or a channel, and not what their texts tell."""
    if not a.terms or _is_most(a, b, a.passages.keys() & b.passages.keys()):
        return False
    found = [_share_found(a.terms, each.text()) for each in (a, b)]
    if length_of(a.title) <= _LONGEST_COLUMN_NAME:
        return min(found) < _RELATED
    return is_same_source and max(found) < _RELATED


def may_share_a_template(a: Content, b: Content) -> bool:
    """A quick look, which spares most pairs their outlines."""
    if not (a.text and b.text and a.title and b.title) or a.title == b.title:
        return False
    shorter, longer = sorted((a.text, b.text), key=lambda text: (len(text), text))
    starts = (len(shorter) * sample // _SAMPLES for sample in range(_SAMPLES))
    return sum(shorter[start : start + _SAMPLE_CHARS] in longer for start in starts) >= _FEWEST_FOUND


def shared_template(a: Outline, b: Outline) -> frozenset[int]:
    """The passages of a text that two articles have in common, if it does not bear out their titles."""
    shared = frozenset(a.passages.keys() & b.passages.keys())
    if not shared or a.title == b.title or not _is_most(a, b, shared):
        return frozenset()
    is_short = max(a.size(shared), b.size(shared)) <= _LONGEST_NOTICE
    is_template = _is_foreign(a, b, shared) or _is_foreign(b, a, shared) or _is_formula(a, b)
    return shared if is_short and is_template else frozenset()


def are_one_form(a: Outline, b: Outline, lexicon: Lexicon, templates: Collection[int]) -> bool:
    """The texts agree but for a name, which each also has in its title and the other has nowhere.

    Any other word may be an update's, unless a feed has shown the rest to be a template.
    """
    is_known = _is_most(a, b, templates)
    sides = [(a, b), (b, a)]
    own = [
        [word for word in one.title if not is_figure(word) and word[:STEM_LETTERS] not in whole]
        for one, other in sides
        for whole in [f"{' '.join(other.title)} {other.text()}"]
    ]
    for words, side in zip(own, (a, b), strict=True):
        if not any(word in side.text() and (is_known or _is_name(word, lexicon)) for word in words):
            return False
    blanked = [_blanked(side, words) for words, side in zip(own, (a, b), strict=True)]
    shared = blanked[0].passages.keys() & blanked[1].passages.keys()
    has_slot = any(key not in a.passages and key not in b.passages for key in shared)
    has_formula = 2 * sum(map(len, own)) <= len(a.title) + len(b.title)
    return (has_slot or has_formula) and _is_most(blanked[0], blanked[1], shared)


def _is_most(a: Outline, b: Outline, keys: Collection[int]) -> bool:
    return all(side.size(keys) >= _MOST_OF_A_TEXT * side.size() for side in (a, b))


def _is_foreign(article: Outline, other: Outline, shared: Collection[int]) -> bool:
    """The passages fit neither title, or are a short text that strayed from the other article."""
    if not article.terms or not other.terms:
        return False
    text = article.text(shared)
    found = _share_found(article.terms, text)
    if found == 0 and len(article.terms) >= _FEWEST_TERMS and len(text) <= _LONGEST_STRAY_TEXT:
        return disagree(article, other) or _share_found(other.terms, text) < _RELATED
    return max(found, _share_found(other.terms, other.text(shared))) < _RELATED


def _have_own_subjects(a: Outline, b: Outline) -> bool:
    """Titles from one formula: what tells each apart is in its own text, and none of it in the other's."""
    return all(
        own and _share_found(own, one.text()) and not _share_found(own, other.text())
        for one, other in ((a, b), (b, a))
        for own in [one.terms - other.terms]
    )


def _is_formula(a: Outline, b: Outline) -> bool:
    """One title with other words in one place, of which the text knows neither."""
    first, second = sorted((a.title[:_LONGEST_FORMULA], b.title[:_LONGEST_FORMULA]))
    edits = changes(first, second)
    if len(edits) != 1 or edits[0][0] != "replace":
        return False
    own_a, own_b = a.terms - b.terms, b.terms - a.terms
    return bool(own_a and own_b) and not _share_found(own_a, a.text()) and not _share_found(own_b, b.text())


def _share_found(terms: Collection[str], text: str) -> float:
    return sum(term in text for term in terms) / len(terms)


def _is_name(word: str, lexicon: Lexicon) -> bool:
    tokens = lexicon.read(word)
    return len(word) > 1 and bool((tokens["name_share"] >= _NAME_SHARE).any())


def _blanked(outline: Outline, words: Collection[str]) -> Outline:
    passages = {}
    for key, passage in outline.passages.items():
        for word in words:
            passage = passage.replace(word, "")
        passages[key if passage == outline.passages[key] else key_of(passage)] = passage
    return Outline(outline.title, outline.terms, passages)
