"""HTML to text, in time that grows linearly with the input."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from app.work import checkpoint

_BLOCKS = (
    "address", "article", "blockquote", "br", "dd", "div", "dl", "dt", "figure", "h1", "h2", "h3", "h4",
    "h5", "h6", "header", "hr", "li", "main", "ol", "p", "pre", "section", "table", "td", "th", "tr", "ul",
)  # fmt: skip
_INLINE = (
    "a", "abbr", "b", "body", "cite", "code", "em", "font", "html", "i", "img", "link", "meta", "small",
    "span", "strong", "sub", "sup", "time", "title", "u",
)  # fmt: skip
_INVISIBLE = ("head", "iframe", "noscript", "script", "style", "svg", "template")
_FURNITURE = ("aside", "button", "figcaption", "footer", "nav", "select")

# Only known tags count, so that "List<String>" and "x < y" stay text.
_KNOWN_TAG = re.compile(
    rf"<(?:!--|!doctype|/?(?:{'|'.join(_BLOCKS + _INLINE + _INVISIBLE + _FURNITURE)})"
    r"(?:/?>|\s[^<>]*+>))",
    re.IGNORECASE,
)
# A whole tag, with or without well-quoted attributes; failing that, what the parser would take for one.
_TAG = re.compile(
    r"""<(/?)([a-zA-Z][\w:-]{0,40}+)"""
    r"""(?:>|[\s/](?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+){0,100}+>|[\s/][^<>]*+>)|<(?=/?[a-zA-Z])"""
)
_LINE_BREAK = "\u2029"
# Building the tree is quadratic in nesting depth and in one tag's attributes. Neither may reach the parser.
_MOST_TAGS_AT_ONCE = 6000
_TAGS_PER_SLICE = 500


def looks_like_html(text: str) -> bool:
    return "<" in text and _KNOWN_TAG.search(text) is not None


def html_to_text(html: str) -> str:
    """Visible text, one block a line. Menus and footers are dropped unless they are all there is."""
    html = _TAG.sub(_bare_tag, html.replace("<![CDATA[", "").replace("]]>", ""))
    has_blocks = _LINE_BREAK in html
    text = "".join(map(_visible_text, _slices(html)))
    # Without block tags, the line breaks in the source are the only paragraphs there are.
    return (text.replace("\n", " ") if has_blocks else text).replace(_LINE_BREAK, "\n")


def _bare_tag(tag: re.Match[str]) -> str:
    slash, name = tag.groups()
    if not name:
        return "&lt;"
    return f"{_LINE_BREAK * (name.lower() in _BLOCKS)}<{slash}{name}>"


def _slices(html: str) -> Iterator[str]:
    if html.count("<") <= _MOST_TAGS_AT_ONCE:
        yield html
        return
    starts = [match.start() for match in re.finditer("<", html)][_TAGS_PER_SLICE::_TAGS_PER_SLICE]
    for start, end in zip([0, *starts], [*starts, len(html)], strict=True):
        checkpoint()
        yield html[start:end]


def _visible_text(html: str) -> str:
    tree = LexborHTMLParser(html)
    tree.strip_tags(list(_INVISIBLE))
    everything = tree.body.text() if tree.body else ""
    tree.strip_tags(list(_FURNITURE))
    main = tree.body.text() if tree.body else ""
    return main if main.strip() else everything
