"""Whether one article covers another. In doubt it does not, because a pipeline drops what is covered."""

from collections import Counter
from itertools import pairwise

from samestory.copies.statements import is_respelt, lightly_edits, repeats
from samestory.copies.wording import Statement, Wording
from samestory.text.en_v1.wordlists import STOP_WORDS
from samestory.text.plain.words import Words, changes, is_figure, reverses

FURNITURE_TOKENS = 60  # `may_cover` lets any article pass that has no more
_LEAST_TOKENS_SHARED = 0.55
_LEAST_SHARED = 0.6  # of the distinct words; this too only saves time
_LEAST_WITH_FURNITURE = 0.75
_MOST_EDITED_SENTENCES = 40
_PLACES_TRIED = 4
_PLACES_READ = 32  # for each pair of words
_LONGEST_HEADLINE = 60  # words
_STEM_LETTERS = 4
_LEAST_HEADLINE_SHARE = 0.5
_LEAST_BORNE_OUT = 0.6


def covers(fuller: Wording, other: Wording) -> bool:
    """True when `other` adds nothing to `fuller`. Both must be known to report one event."""
    if fuller.content == other.content:
        return True
    if fuller.link or other.link:
        return fuller.link == other.link
    if not may_cover(fuller, other):
        return False
    if not other.news or len(other.news & fuller.vocabulary) < _LEAST_SHARED * len(other.news):
        return False
    if not other.sentences and _is_mostly_furniture(other, fuller):
        return False
    if _is_for_another_place(other, fuller):
        return False
    unsaid = (each for each in other.sentences if not _is_told(fuller, each))
    for count, sentence in enumerate(unsaid):
        if count == _MOST_EDITED_SENTENCES or not _tells(fuller, sentence, other.has_body):
            return False
    if other.own != other.content and _fills_in_other_figures(other, fuller):
        return False
    headline = other.headline
    if not headline.words or _is_told(fuller, headline) or _tells(fuller, headline, may_edit=False):
        return True
    return other.has_body and _is_retitled(fuller, headline.words)


def may_cover(fuller: Wording, other: Wording) -> bool:
    """A quick look at the texts as they are, which rules out most independent reports."""
    return len(other.tokens & fuller.tokens) >= _LEAST_TOKENS_SHARED * (len(other.tokens) - FURNITURE_TOKENS)


def _is_for_another_place(other: Wording, fuller: Wording) -> bool:
    """Where the text names neither place, the dateline alone says where it happened."""
    return not (fuller.dateline <= fuller.news or other.dateline <= fuller.vocabulary)


def _is_mostly_furniture(other: Wording, fuller: Wording) -> bool:
    """Part of a headline, beside words that only look like a site's, is one doubt too many."""
    shared = len(other.vocabulary & fuller.vocabulary)
    return other.headline.words != fuller.headline.words and shared < _LEAST_WITH_FURNITURE * len(
        other.vocabulary
    )


def _fills_in_other_figures(other: Wording, fuller: Wording) -> bool:
    """A template is no news, but a price or a score in it may be."""

    def blanked(words: Words) -> Words:
        return tuple("" if is_figure(word) else word for word in words)

    blanks = {blanked(words) for words, _ in fuller.told}
    return any(blanked(each.words) in blanks for each in other.told.values() if not _is_told(fuller, each))


def _is_told(fuller: Wording, claim: Statement) -> bool:
    return (claim.words, claim.is_question) in fuller.told


def _tells(fuller: Wording, claim: Statement, may_edit: bool) -> bool:
    if claim.is_cut and len(claim.words) == 1:
        return any(words[0].startswith(claim.words[0]) for words, _ in fuller.told)
    keys = [*pairwise(claim.words[:_LONGEST_HEADLINE]), claim.words[:1]]
    votes = Counter(told for key in keys for told in fuller.places.get(key, ())[:_PLACES_READ])
    likely = [told for told, _ in votes.most_common(_PLACES_TRIED)]
    if any(repeats(told, claim) for told in likely):
        return True
    return may_edit and any(lightly_edits(told, claim, fuller.vocabulary) for told in likely[:1])


def _is_retitled(fuller: Wording, headline: Words) -> bool:
    """Every desk writes its own headline for a wire story. One that tells what the text does not is news."""
    own = fuller.headline.words[:_LONGEST_HEADLINE]
    stems = {word[:_STEM_LETTERS] for word in fuller.vocabulary}
    unknown = [word for word in headline if word[:_STEM_LETTERS] not in stems]
    if len(headline) > _LONGEST_HEADLINE or reverses(unknown) or not _is_borne_out(headline, fuller):
        return False
    if any(is_figure(word) and word not in fuller.vocabulary for word in headline):
        return False
    edits = [(own[start:end], headline[first:last]) for _, start, end, first, last in changes(own, headline)]
    kept = len(headline) - sum(len(new) for _, new in edits)
    if not own or kept < _LEAST_HEADLINE_SHARE * min(len(own), len(headline)):
        return True
    # The same headline with a change: somebody meant that change.
    edits = [(old, new) for old, new in edits if not is_respelt(old, new)]
    dropped, added = ([word for edit in edits for word in edit[side]] for side in (0, 1))
    return (
        set(added).isdisjoint([*unknown, *dropped])
        and reverses(own) == reverses(headline)
        and not (any(map(is_figure, added)) and any(map(is_figure, dropped)))
    )


def _is_borne_out(headline: Words, fuller: Wording) -> bool:
    """By the text, and not by the other headline: the text may be a template that says nothing of either."""
    stems = {word[:_STEM_LETTERS] for word in fuller.news}
    found = [word[:_STEM_LETTERS] in stems for word in headline if word not in STOP_WORDS]
    return sum(found) >= _LEAST_BORNE_OUT * len(found)
