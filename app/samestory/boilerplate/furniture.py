"""Takes off what a site puts round a headline or before a lead: its name, a section, a dateline."""

import regex

from samestory.boilerplate.credits import is_credit
from samestory.boilerplate.names import LOWER_CASE_WORD, OUTLET, is_name, is_source, tells_an_outcome
from samestory.text.plain.wordlists import LABELS
from samestory.text.plain.words import length_of, words_of

_LONGEST_TAGLINE = 9  # words
_LONGEST_DATELINE = 12
_LONGEST_SECTION = 4
_SHORTEST_HEADLINE = 3
_SURELY_A_HEADLINE = 6  # spaces; this only saves time
_LONGEST_TITLE = 300  # characters; nothing is taken off a longer one
_MOST_DATELINE_PARTS = 4

_BRACKETS = frozenset("([（【")
_BRACKETED_END = regex.compile(
    r"^[(\[（【]([^()\[\]（）【】]{1,40})[)\]）】] ?| ?[(\[（【]([^()\[\]（）【】]{1,40})[)\]）】]$"
)
_TITLE_PART = regex.compile(
    r"( (?:::|[•·»>~_–—]|/{1,2}|-{1,2}) | ?[|｜] ?|: |：|(?<=\p{Han})_|(?<=^[A-Z]{3,9}(?: \d)?)-)"
)
_BARS = ("|", "｜", "::", "•", "»")
_QUOTATION = regex.compile(r"[\"”“’'»«」]$")
_JOINING_WORDS = frozenset(("and", "of", "from", "around", "und", "et", "y", "e", "i", "и"))
_DATELINE = regex.compile(
    r"(?:[^，。]{2,20}?\d日[电電讯訊](?: ?[(（](?P<agency>[^()（）]{1,30})[)）])?"
    r"|(?P<place>[^()（）:–—]{0,60}?)[(（\[【](?P<agency>[^()（）\[\]【】]{1,40})[)）\]】]"
    r"(?!,)(?:\.? ?[-–—:]+)?"
    r"|(?P<place>[^:–—]{2,60}?)(?: -{1,2} | ?[–—|•] ?|: |\.- |(?<=^\p{Lu}{5,})-(?=\p{Lu}\p{Ll}))) ?"
)


def headline_of(title: str, has_body: bool, source: str | None = None) -> str:
    """The title without outlet and section. Where no text will tell the rest, a doubtful part stays."""
    if len(title) > _LONGEST_TITLE:
        return title
    while not _BRACKETS.isdisjoint(title) and (end := _BRACKETED_END.search(title)):
        rest = title[: end.start()] + title[end.end() :]
        if not (_is_headline(rest) and _is_tag(end[1] or end[2], has_body, source)):
            break
        title = rest
    parts = _TITLE_PART.split(title)
    while len(parts) > 1:
        head, tail = "".join(parts[:-2]), "".join(parts[2:])
        if _is_headline(head) and _is_outlet(parts[-1], parts[-2], head, has_body, source):
            del parts[-2:]
        elif _ends_in_tagline(parts, source):
            del parts[-4:]
        elif _is_headline(tail) and _is_tag(parts[0], has_body, source):
            del parts[:2]
        else:
            break
    return "".join(parts)


def without_dateline(sentences: list[str]) -> tuple[str, list[str]]:
    """The place that the dateline names, if any, and the sentences without it."""
    place, (first, *others) = "", sentences
    for _ in range(_MOST_DATELINE_PARTS):
        if (dateline := _DATELINE.match(first)) and _is_dateline(dateline, first[dateline.end() :]):
            town = _town_of(dateline["place"] or "")
            if town and not is_credit(town):
                if place:  # a second name is a speaker's
                    break
                place = town
            first = first[dateline.end() :]
        elif others and _is_heading(first, others[0]):
            first, *others = others
        else:
            break
    return place, [first, *others]


def _is_dateline(dateline: regex.Match[str], rest: str) -> bool:
    town = _town_of(dateline["place"] or "")
    is_place = not LOWER_CASE_WORD.search(town) and is_name(town, True) and not tells_an_outcome(town)
    return (
        length_of(words_of(dateline[0])) <= _LONGEST_DATELINE
        and not rest[:1].islower()
        and (is_credit(town) or (is_place and is_name(dateline["agency"] or "")))
    )


def _is_heading(sentence: str, lead: str) -> bool:
    """A section's name, or a dateline that ends in a full stop and names a place that the lead has too."""
    if not is_name(sentence, may_have_figures=True):
        return False
    return LABELS.union(words_of(lead), ("st",)).issuperset(words_of(_town_of(sentence)))


def _town_of(place: str) -> str:
    return place.partition(",")[0]


def _is_headline(text: str) -> bool:
    return text.count(" ") >= _SURELY_A_HEADLINE or length_of(words_of(text)) >= _SHORTEST_HEADLINE


def _is_tag(text: str, has_body: bool, source: str | None) -> bool:
    """Such as `VIDEO` or `UPDATE 2`, an outlet's name or, over a text, any name or section."""
    if text.count(" ") > _LONGEST_TAGLINE:
        return False
    words = [word for word in words_of(text) if not word.isdecimal()]
    named = [word for word in words if word not in _JOINING_WORDS]
    if is_source(text, source) or (named and (LABELS.issuperset(named) or "".join(words) in LABELS)):
        return True
    if not (has_body or OUTLET.search(text)) or tells_an_outcome(text):
        return False
    is_section = has_body and words[1:] and (words[-1] in LABELS or words[1:-1] == ["and"])
    return is_name(text.title(), longest=_LONGEST_SECTION) if is_section else is_name(text)


def _ends_in_tagline(parts: list[str], source: str | None) -> bool:
    """A station may follow its name with its town, as in `- Channel 2 - Reno`."""
    if not _is_headline("".join(parts[:-4])) or not is_name(parts[-1]) or tells_an_outcome(parts[-1]):
        return False
    is_own = is_source(parts[-3].partition(" ")[0], source) or is_source(parts[-3].partition(".")[0], source)
    return is_own and is_name(parts[-3], may_have_figures=True)


def _is_outlet(text: str, separator: str, headline: str, has_body: bool, source: str | None) -> bool:
    """After a dash, a name with nothing of an outlet about it is as often a speaker, a place or a fact."""
    if separator in (": ", "：", "-"):
        return False
    is_bar = separator.strip() in _BARS
    if _is_tag(text, has_body and not text.islower() and (is_bar or not source), source):
        return True
    if tells_an_outcome(text):
        return False
    if OUTLET.search(text):
        name = text.title() if is_bar and has_body else text
        return is_name(name, not text.split()[0].isdecimal(), _LONGEST_TAGLINE)
    return is_bar and is_name(text, may_have_figures=has_body) and not _QUOTATION.search(headline)
