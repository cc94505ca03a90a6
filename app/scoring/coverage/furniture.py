"""Takes off what a site puts round a headline or before a lead: its name, a section, a dateline."""

import regex

from app.scoring.coverage.wordlists import LABELS
from app.scoring.coverage.words import is_figure, length_of, reverses, words_of

_LONGEST_NAME = 5  # words
_LONGEST_DATELINE = 9
_SHORTEST_HEADLINE = 3
_LONGEST_TITLE = 300  # characters; nothing is taken off a longer one

LOWER_CASE_WORD = regex.compile(r"(?<![\w.'’@])\p{Ll}{4,}(?![\w.]*[.@]\w)")
BRACKETED_END = regex.compile(
    r"^[(\[（【]([^()\[\]（）【】]{1,40})[)\]）】] ?| ?[(\[（【]([^()\[\]（）【】]{1,40})[)\]）】]$"
)
OUTLET = regex.compile(
    r"\b(?:news|times|post|herald|tribune|journal|gazette|courier|daily|weekly|press|wire|observer|chronicle"
    r"|telegraph|guardian|independent|mail|sentinel|examiner|dispatch|globe|echo|magazine|online|radio|tv|fm"
    r"|channel|reuters|ap|afp|bloomberg|bbc|cnn|dpa|efe|ansa|diario|jornal|not[ií]cias|giornale|corriere)\b"
    r"|zeitung|blatt|nachrichten|\w\w\.(?:com|org|net|[a-z]{2})\b|новости|газета|أخبار|صحيفة|نیوز|समाचार|न्यूज"
    r"|新聞|新闻|ニュース|通信|日报|日報|晚报|[网網]$|뉴스|일보|신문",
    regex.IGNORECASE,
)
_TITLE_PART = regex.compile(r"( (?:::|•|»|/|-{1,2}|–|—) | ?[|｜] ?|: |：|(?<=^[A-Z]{3,9}(?: \d)?)-)")
_BARS = ("|", "｜", "::", "•", "»")
_DATELINE = regex.compile(
    r"(?:[^，。]{2,20}?\d日[电電讯訊](?: ?[(（](?P<agency>[^()（）]{1,30})[)）])?"
    r"|(?P<place>[^()（）:–—]{0,60}?)[(（\[【](?P<agency>[^()（）\[\]【】]{1,40})[)）\]】](?: ?[-–—:]+)?"
    r"|(?P<place>[^:–—]{2,60}?)(?: -{1,2} | ?[–—] ?|: |\.- )) ?"
)


def headline_of(title: str, has_body: bool) -> str:
    """The title without outlet and section. Where no text will tell the rest, a doubtful part stays."""
    if len(title) > _LONGEST_TITLE:
        return title
    while end := BRACKETED_END.search(title):
        rest = title[: end.start()] + title[end.end() :]
        if not (_is_headline(rest) and _is_tag(end[1] or end[2], has_body)):
            break
        title = rest
    parts = _TITLE_PART.split(title)
    while len(parts) > 1:
        head, tail = "".join(parts[:-2]), "".join(parts[2:])
        if _is_headline(head) and _is_outlet(parts[-1], parts[-2], head, has_body):
            del parts[-2:]
        elif _is_headline(tail) and _is_tag(parts[0], has_body):
            del parts[:2]
        else:
            break
    return "".join(parts)


def without_dateline(sentence: str) -> tuple[str, str]:
    """The place that the dateline names, if any, and the rest of the sentence."""
    dateline = _DATELINE.match(sentence)
    if not dateline:
        return "", sentence
    town, rest = (dateline["place"] or "").partition(",")[0], sentence[dateline.end() :]
    is_short = length_of(words_of(dateline[0])) <= _LONGEST_DATELINE
    are_names = is_name(dateline["agency"] or "") and not LOWER_CASE_WORD.search(town) and is_name(town, True)
    return (town, rest) if is_short and are_names and not rest[:1].islower() else ("", sentence)


def is_name(text: str, may_have_figures: bool = False) -> bool:
    words = words_of(text)
    if length_of(words) > _LONGEST_NAME or reverses(words):
        return False
    has_figures = any(map(is_figure, words))
    return (may_have_figures or not has_figures) and (len(words) == 1 or not LOWER_CASE_WORD.search(text))


def _is_headline(text: str) -> bool:
    return length_of(words_of(text)) >= _SHORTEST_HEADLINE


def _is_tag(text: str, has_body: bool) -> bool:
    """Such as `VIDEO` or `UPDATE 2`, an outlet's name or, over a text, any name."""
    words = [word for word in words_of(text) if not word.isdecimal()]
    if words and (LABELS.issuperset(words) or "".join(words) in LABELS):
        return True
    return (has_body or OUTLET.search(text) is not None) and is_name(text)


def _is_outlet(text: str, separator: str, headline: str, has_body: bool) -> bool:
    if separator in (": ", "：", "-"):
        return False
    if OUTLET.search(text):
        return is_name(text, may_have_figures=not text.split()[0].isdecimal())
    if separator.strip() in _BARS:
        return is_name(text, may_have_figures=has_body)
    # Capitals mark a name only where the headline does without them, and a shout is no name.
    is_shouted = text.isupper() and " " in text
    stands_out = text[:1].isupper() and not is_shouted and LOWER_CASE_WORD.search(headline) is not None
    return _is_tag(text, has_body and not text.islower()) or (stands_out and is_name(text))
