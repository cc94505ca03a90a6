"""HTML to text, in time that grows linearly with the input."""

import re
from collections.abc import Callable, Iterator

from selectolax.lexbor import LexborHTMLParser

from samestory.text.tags import BLOCKS, FURNITURE, INVISIBLE, LINE_BREAK, bare_tags

_INLINE = (
    "a", "abbr", "b", "body", "cite", "code", "em", "font", "html", "i", "img", "link", "meta", "small",
    "span", "strong", "sub", "sup", "time", "title", "u",
)  # fmt: skip

# Only known tags count, so that "List<String>" and "x < y" stay text.
_KNOWN_TAG = re.compile(
    rf"<(?:!--|!doctype|/?(?:{'|'.join(BLOCKS + _INLINE + INVISIBLE + FURNITURE)})"
    r"(?:/?>|\s[^<>]*+>))",
    re.IGNORECASE,
)
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(?P<slash>/?)(?P<name>[\w:-]++)[^<>]*+>", re.DOTALL)
_MENU_ROLE = re.compile(r"""\srole=["']?(?:navigation|menu|menubar|contentinfo)\b""")
# Building the tree is quadratic in nesting depth and in one tag's attributes. Neither may reach the parser.
_MOST_TAGS_AT_ONCE = 6000
_TAGS_PER_SLICE = 500


def looks_like_html(text: str) -> bool:
    return "<" in text and _KNOWN_TAG.search(text) is not None


def reduced(html: str) -> str:
    """Bare tags. What the parser could not drop goes here: menus by their role, and what a slice may cut."""
    if _MENU_ROLE.search(html):
        html = _unless_empty(_without(html, lambda tag: _MENU_ROLE.search(tag[0])), html)
    html = bare_tags(html)
    if html.count("<") <= _MOST_TAGS_AT_ONCE:
        return html
    html = _without(html, lambda tag: tag["name"].lower() in INVISIBLE)
    return _unless_empty(_without(html, lambda tag: tag["name"].lower() in FURNITURE), html)


def _unless_empty(part: str, whole: str) -> str:
    return part if _TAG.sub("", part).strip() else whole


def _without(html: str, is_dropped: Callable[[re.Match[str]], object]) -> str:
    """An element goes with its content, if it is closed."""
    parts, position, outer, start, depth = [], 0, "", 0, 0
    for tag in _TAG.finditer(html):
        name = (tag["name"] or "").lower()
        if not depth and name and not tag["slash"] and is_dropped(tag):
            outer, start, depth = name, tag.start(), 1
        elif depth and name == outer:
            depth += -1 if tag["slash"] else name != "script"  # which may write a tag of its own name
            if not depth:
                parts.append(html[position:start] + LINE_BREAK * (name in BLOCKS))
                position = tag.end()
    return "".join(parts) + html[position:]


def html_to_text(html: str, reduce: Callable[[str], str]) -> str:
    """Visible text, one block a line. Menus and footers are dropped unless they are all there is."""
    html = reduce(html.replace("<![CDATA[", "").replace("]]>", ""))
    has_blocks = LINE_BREAK in html
    text = "".join(map(_visible_text, _slices(html)))
    # Without block tags, the line breaks in the source are the only paragraphs there are.
    return (text.replace("\n", " ") if has_blocks else text).replace(LINE_BREAK, "\n")


def _slices(html: str) -> Iterator[str]:
    if html.count("<") <= _MOST_TAGS_AT_ONCE:
        yield html
        return
    starts = [match.start() for match in re.finditer("<", html)][_TAGS_PER_SLICE::_TAGS_PER_SLICE]
    for start, end in zip([0, *starts], [*starts, len(html)], strict=True):
        yield html[start:end]


def _visible_text(html: str) -> str:
    tree = LexborHTMLParser(html)
    tree.strip_tags(list(INVISIBLE))
    everything = tree.body.text() if tree.body else ""
    tree.strip_tags(list(FURNITURE))
    main = tree.body.text() if tree.body else ""
    return main if main.strip() else everything
