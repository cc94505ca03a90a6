"""Whether one statement says what another says. Nothing here knows a synonym, so a changed word is news."""

import unicodedata

from samestory.copies.wording import Statement
from samestory.text.en_v1.wordlists import WEEKDAYS
from samestory.text.plain import wordlists
from samestory.text.plain.words import Words, changes, is_figure, length_of, reverses

_SHORTEST_PART = 3  # words
_SHORTEST_EDITED = 8
_LONGEST_ALIGNED = 150
_MOST_CLAUSES = 16
_MOST_ADDED_SHARE = 0.15
_LONGEST_REVERSAL = 2  # words; a gap this short may be a negation that no list has


def repeats(told: Statement, claim: Statement) -> bool:
    """The claim is the statement, or one of its clauses, or its beginning."""
    if told.is_question and not (claim.is_question or claim.is_cut):
        return False
    spelt = "".join(claim.words)
    for start in told.pauses[:_MOST_CLAUSES]:
        end = _end_of(spelt, told.words, start, claim)
        if end is None or reverses(told.words[max(start - _LONGEST_ALIGNED, 0) : start]):
            continue
        rest = told.words[end : end + _LONGEST_ALIGNED]
        if (start or rest) and length_of(claim.words) < _SHORTEST_PART and not claim.is_cut:
            continue
        if claim.is_cut or not rest:
            return True
        if not reverses(rest) and (end in told.pauses or length_of(rest) > 1):
            return True
    return False


def lightly_edits(told: Statement, claim: Statement, vocabulary: frozenset[str]) -> bool:
    """The claim is the statement with parts left out, or with a few words that the article has elsewhere."""
    if length_of(claim.words) < _SHORTEST_EDITED or max(len(told.words), len(claim.words)) > _LONGEST_ALIGNED:
        return False
    added: list[str] = []
    dropped: list[str] = []
    for kind, start, end, first, last in changes(told.words, claim.words):
        old, new = told.words[start:end], claim.words[first:last]
        if claim.is_cut and last == len(claim.words) and (not new or "".join(old).startswith("".join(new))):
            continue
        if kind == "replace" and is_respelt(old, new):
            continue
        # With the word before, because a reversal may be several characters.
        turns = reverses(told.words[max(start - 1, 0) : end]) != reverses(
            claim.words[max(first - 1, 0) : last]
        )
        if kind == "replace" or turns or (old and not _can_go(told, start, end)):
            return False
        added += new
        dropped += old
    if any(map(is_figure, added)) or not set(added).isdisjoint(dropped):  # what moved may have changed roles
        return False
    is_known = vocabulary.issuperset(word for word in added if word != "on")
    return is_known and len(added) <= _MOST_ADDED_SHARE * len(claim.words)


def is_respelt(old: Words, new: Words) -> bool:
    one, other = "".join(old), "".join(new)
    if any(map(is_figure, old + new)):
        return False
    if wordlists.RELATIVE_DAYS & {one, other}:
        return any(each.removeprefix("on") in WEEKDAYS for each in (one, other))
    return one == _unaccented(other) or other == _unaccented(one) or one == other


def _can_go(told: Statement, start: int, end: int) -> bool:
    words, is_aside = told.words[start:end], start in told.pauses and end in told.pauses
    is_day = all(word == "on" or word in WEEKDAYS for word in words)
    return is_aside or is_day or length_of(words) > _LONGEST_REVERSAL


def _end_of(spelt: str, words: Words, start: int, claim: Statement) -> int | None:
    """Where the claim ends, if it begins at `start`. Spaces do not count, so `e-mail` is `email`."""
    done = 0
    for place in range(start, len(words)):
        word = words[place]
        if not spelt.startswith(word, done):
            is_stump = claim.is_cut and not is_figure(word) and word.startswith(spelt[done:])
            return place + 1 if is_stump else None
        done += len(word)
        if done == len(spelt):
            figures = [each for each in words[start : place + 1] if is_figure(each)]
            return place + 1 if figures == list(filter(is_figure, claim.words)) else None
    return None


def _unaccented(word: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFD", word) if not "\u0300" <= each <= "\u036f")
