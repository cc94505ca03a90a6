"""Undoes what aggregators and scrapers do to an article: spaced punctuation, and a title given twice."""

import re

from samestory.boilerplate.furniture import headline_of
from samestory.boilerplate.names import is_source
from samestory.text.content import Content

_SHORTEST_REPEAT = 10  # characters
_LONGEST_TITLE = 1000

# As a tokeniser leaves them: `4 . 5`, `1 , 200`, `9 : 30` and `U . S .`
_SPACED_OUT = re.compile(r" (?:(?<=\d )([.,:]) (?=\d)|(?<=\b[A-Z] )(\.)(?: (?=[A-Z] \.))?)")
_DOUBLED = re.compile(rf"(.{{{_SHORTEST_REPEAT},}}?)\W{{0,4}}\1(?![^\W_])")


def repaired(content: Content, source: str | None) -> Content:
    title, text = closed_up(content.title), closed_up(content.text)
    if _SHORTEST_REPEAT <= len(title) <= _LONGEST_TITLE:
        title = _once(title)
        if text.startswith(title[:_SHORTEST_REPEAT]) and len(text) <= 3 * len(title):
            title, text = _without_echo(title, _once(text), source)
    return Content(title, text)


def closed_up(text: str) -> str:
    return _SPACED_OUT.sub(r"\1\2", text) if " ." in text or " ," in text or " : " in text else text


def _once(title: str) -> str:
    doubled = title.count(title[:_SHORTEST_REPEAT]) > 1 and _DOUBLED.match(title)
    return doubled[1] + title[doubled.end() :] if doubled else title


def _without_echo(title: str, text: str, source: str | None) -> tuple[str, str]:
    """Where the text has the title's last part without the dash, that part is the outlet."""
    headline, _, outlet = title.rpartition(" - ")
    if headline and text == f"{headline} {outlet}":
        return headline, ""
    headline = headline_of(title, has_body=False, source=source)
    rest = text.removeprefix(headline).strip(" .-–—|\n")
    is_echo = text == title or (text.startswith(headline) and (not rest or is_source(rest, source)))
    return title, "" if is_echo else text
