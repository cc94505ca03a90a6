"""Knows two headlines that fill one formula with different names, as in `X crosses $400B market value`."""

from collections.abc import Iterable

import regex

from samestory.analysis.lexicon import Lexicon
from samestory.boilerplate.furniture import headline_of
from samestory.text.content import Content
from samestory.text.plain.words import Words, changes, has_unspaced_script, is_figure, length_of, words_of

_LONGEST_HEADLINE = 200  # characters
_SHORTEST_FORMULA = 3  # words
_LONGEST_NAME = 3
_NAME_SHARE = 0.65
_RARE = 0.75  # a commoner name often stands for another, as `Beijing` does for `China`
_DASH = regex.compile(" [-–—|] ")
_CJK_NAME = regex.compile(r"[\p{Han}\p{Katakana}ー]{2,}")


def fill_one_formula(a: Content, b: Content, lexicon: Lexicon) -> bool:
    one, other = a.title or a.text, b.title or b.text
    if one > other:
        a, b, one, other = b, a, other, one
    if one == other or max(len(one), len(other)) > _LONGEST_HEADLINE or not _may_be_one(one, other, lexicon):
        return False
    ours, theirs = _main_words(one), _main_words(other)
    swaps = [
        (ours[start:end], theirs[first:last], start) for _, start, end, first, last in changes(ours, theirs)
    ]
    kept = length_of(ours) - sum(length_of(old) for old, _, _ in swaps)
    names = [(old, new, at) for old, new, at in swaps if not all(map(is_figure, old + new))]
    if not names or kept < max(_SHORTEST_FORMULA, length_of(ours) / 2):
        return False
    return all(
        _is_own_name(old, at, a, b, lexicon)
        and _is_own_name(new, at, b, a, lexicon)
        and {word[0] for word in old}.isdisjoint(
            word[0] for word in new
        )  # no other spelling, and no initials
        for old, new, at in names
    )


def share_a_frame(a: Content, b: Content) -> bool:
    """Whether two headlines open and close alike, and have no word in common between."""
    ours, theirs = _main_words(a.title or a.text), _main_words(b.title or b.text)
    if len(swaps := list(changes(ours, theirs))) != 1:
        return False
    _, start, end, first, last = swaps[0]
    kept = len(ours) - (end - start)
    return 0 < start < end < len(ours) and first < last and 2 * kept >= max(len(ours), len(theirs))


def _main_words(title: str) -> Words:
    """Of its longest part, since two outlets that no rule knows would be two rare names."""
    return words_of(max(_DASH.split(headline_of(title, has_body=True)), key=len))


def _may_be_one(one: str, other: str, lexicon: Lexicon) -> bool:
    """A quick look, which rules out nearly every pair."""
    quarter = len(one) // 4
    if one[quarter : 2 * quarter] not in other and one[2 * quarter : 3 * quarter] not in other:
        return False
    if has_unspaced_script(one):
        return True
    ours, theirs = set(one.split()), set(other.split())
    if 2 * len(ours & theirs) < min(len(ours), len(theirs)):
        return False
    return _has_rare_name(ours - theirs, lexicon) and _has_rare_name(theirs - ours, lexicon)


def _is_own_name(words: Words, place: int, article: Content, other: Content, lexicon: Lexicon) -> bool:
    name = "".join(words)
    if not words or length_of(words) > _LONGEST_NAME or name in "".join(words_of(other.whole)):
        return False
    if _CJK_NAME.fullmatch(name):  # with no capitals to go by, the subject comes first
        return place == 0
    capitalised = [word for word in words if word.title() in article.whole or word.upper() in article.whole]
    return _has_rare_name((word for word in capitalised if word != word.upper()), lexicon)


def _has_rare_name(words: Iterable[str], lexicon: Lexicon) -> bool:
    tokens = lexicon.read(" ".join(words))
    return bool(((tokens["name_share"] >= _NAME_SHARE) & (tokens["rarity"] >= _RARE)).any())
