"""Tells a name from a statement, and an outlet's name from any other."""

import regex

from samestory.text.plain.wordlists import OUTCOMES
from samestory.text.plain.words import is_figure, length_of, reverses, words_of

_LONGEST_NAME = 5  # words

LOWER_CASE_WORD = regex.compile(r"(?<![\w.'’@])\p{Ll}{4,}(?![\w.]*[.@]\w)")
OUTLET = regex.compile(
    # These end a name, and so `Times Square` is none.
    r"(?<!\p{L})(?:news|times|post|herald|tribune|journal|gazette|courier|weekly|press(?: service)?"
    r"|(?:news)?wire|observer|chronicle|telegraph|guardian|independent|mail|sentinel|examiner|dispatch|globe|echo"
    r"|magazine|advertiser|bulletin|mirror|express|standard|star|sun|insider|inquirer|enquirer|monitor"
    r"|media|newspapers?|broadcasting|tagesspiegel|anzeiger|kurier|rundschau|allgemeine)"
    r"(?: online| network)?\b(?! (?-i:\p{Lu}))"
    r"|\b(?:daily|radio|tv|\w*fm|channel|diario|jornal|not[ií]cias|giornale|corriere|gazet+a|dziennik|haber"
    r"|reuters|ap|afp|upi|pti|pap|tass|xinhua|bloomberg|bbc|cnn|cnbc|abc|cbs|nbc|cbc|npr|pbs|espn|dpa|efe|ansa"
    r"|wsj|usa today|politico|axios|forbes|newsweek|huffpost|marketwatch|techcrunch|engadget|cnet|the verge"
    r"|the hill|yahoo|msn|al jazeera|euronews|spiegel|le monde|le figaro|el pa[ií]s)\b"
    r"|zeitung|blatt|nachrichten|\w\w\.(?:com|org|net|(?-i:[a-z]{2,}))\b|новости|газета|тасс|أخبار|صحيفة|نیوز"
    r"|समाचार|न्यूज|新聞|新闻|ニュース|通信|放送|日报|日報|晚报|[网網]$|뉴스|일보|신문",
    regex.IGNORECASE,
)
_PARTICIPLE = regex.compile(r"\b(?!Associated|United|Limited|Illustrated)\p{L}{3,}(?i:(?<!e)ed)\b")
_NO_LETTERS = regex.compile(r"^the\W*|\W+")


def is_name(text: str, may_have_figures: bool = False, longest: int = _LONGEST_NAME) -> bool:
    words = words_of(text)
    if length_of(words) > longest or reverses(words):
        return False
    has_figures = any(map(is_figure, words))
    return (may_have_figures or not has_figures) and (len(words) == 1 or not LOWER_CASE_WORD.search(text))


def tells_an_outcome(text: str) -> bool:
    """Such as `Found Safe` or `CANCELLED`, which capitals make look like a name."""
    return _PARTICIPLE.search(text) is not None or not OUTCOMES.isdisjoint(words_of(text))


def is_source(text: str, source: str | None) -> bool:
    """Whether the text is the name of the source, which may be given as a host."""
    if not source or text.count(" ") > _LONGEST_NAME + source.count(" "):
        return False
    names = [source] if " " in source else [source, *source.split(".")[:-1]]
    return _letters(text) in map(_letters, names)


def _letters(name: str) -> str:
    return _NO_LETTERS.sub("", name.casefold())
