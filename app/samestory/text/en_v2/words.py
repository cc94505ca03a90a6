"""What en.v1 misreads in a headline: scores, taglines, dotted abbreviations, versions and May."""

import re

from samestory.text.content import Content
from samestory.text.en_v1 import boilerplate, words
from samestory.text.pipeline import Kind, Story

# The month keeps a space, which tells it from the verb.
MAY = r"May (?=\d)|(?<=\d) May\b|(?<=\bin) May\b"
# The vowels of Indic scripts are marks, at which a word must not end.
_INDIC_WORD = r"[\u0904-\u0939\u0985-\u0dff][\u0900-\u0963\u0981-\u0dff]{0,39}"
_TOKEN = re.compile(
    rf"(?:[A-Z]\.){{1,4}}[A-Z]\b|{MAY}|{_INDIC_WORD}|[^\W\d_\u3040-\u9fff]{{1,40}}|[\n:\"“#]"
    r"|\d{1,20}(?:[.,:]\d{1,6}){0,4}|[\u3040-\u9fff]"
)
_SPACED_SCORE = re.compile(r"(?<=\d) [-–] (?=\d{1,3}\b)")
_DASH = " [-–—] "
_STATION_SIGN = rf"news,? (?:& |and )?weather|(?:news|abc|cbs|nbc|fox) ?\d\d?(?:{_DASH}|$)"
_STATION = re.compile(rf"{_DASH}(?=(?:(?!{_DASH}).){{0,60}}?\b(?:{_STATION_SIGN}))", re.IGNORECASE)
_LOWER_CASE_WORD = re.compile(r" (?!and |of |the )[a-z]+(?: |$)")
_SHORTEST_HEADLINE = 4  # words
AMERICA = frozenset(("US", "U.S", "USA", "U.S.A"))


def story_of(content: Content) -> Story:
    """The dash of `2 - 1` does not set off an outlet's name."""
    title = _without_station(_SPACED_SCORE.sub("-", content.title))
    return boilerplate.story_of(Content(title, content.text))


def _without_station(title: str) -> str:
    """As in `- KWWL - Eastern Iowa News, Weather, Sports`, which is too long to pass for an outlet's name."""
    dash = _STATION.search(title)
    if not dash or _LOWER_CASE_WORD.search(title, dash.start()):
        return title
    headline = title[: dash.start()]
    return headline if len(headline.split()) >= _SHORTEST_HEADLINE else title


def tokens_of(text: str) -> list[str]:
    return _TOKEN.findall(text)


def term_of(token: str) -> tuple[str, Kind]:
    if token == "#":
        return token, Kind.STOP
    if token in ("May ", " May"):
        return "may.", Kind.MONTH
    if token in AMERICA:
        return "usa", Kind.WORD
    if token[0].isdecimal():
        return (token, Kind.NUMBER) if token.count(".") > 1 else words.term_of(token)
    return words.term_of(token.replace(".", ""))
