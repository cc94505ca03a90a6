"""Reduces HTML to bare tags, none of which can swallow the text after it."""

import re
from collections import defaultdict

BLOCKS = (
    "address", "article", "blockquote", "br", "dd", "div", "dl", "dt", "figure", "h1", "h2", "h3", "h4",
    "h5", "h6", "header", "hr", "li", "main", "ol", "p", "pre", "section", "table", "td", "th", "tr", "ul",
)  # fmt: skip
INVISIBLE = ("head", "iframe", "noscript", "script", "style", "svg", "template")
FURNITURE = ("aside", "button", "figcaption", "footer", "nav", "select")
LINE_BREAK = "\u2029"

# Left open, each of these would hide the rest of the text, or show its markup.
_CONTAINERS = frozenset((*INVISIBLE, *FURNITURE, "noembed", "noframes", "textarea", "title", "xmp"))
_NEVER_CLOSED = ("frameset", "plaintext")
_CODE = ("script", "style")

# A whole tag, with or without well-quoted attributes; failing that, what the parser would take for markup.
_TAG = re.compile(
    r"""<(?P<slash>/?)(?P<name>[a-zA-Z][\w:-]{0,40}+)"""
    r"""(?P<rest>|[\s/](?:[^<>=]++|=\s*+(?:(?:"[^"]*+"|'[^']*+')(?=[\s/>]))?+){0,100}+|[\s/][^<>]*+)>"""
    r"""|(?P<comment><!--)|(?P<declaration><(?:![a-zA-Z\[]|\?[a-zA-Z])[^<>]*+>)|<(?=[/!?a-zA-Z])"""
)
_FLAG = re.compile(
    r"\b(allow\w+|async|autoplay|checked|controls|defer|disabled|download|hidden|itemscope|loop|multiple"
    r"|muted|nowrap|open|playsinline|readonly|required|selected|\w+-[\w-]+)\b"
)
_TWO_WORDS = re.compile(r"\w\W+\w")
_SENTENCE_GOES_ON = re.compile(r"[ .,;:)'\"`’”-](?!\s*<)|\Z")
_LOOKS_LIKE_CODE = re.compile(r"[^<{=(]{0,300}+(?:[{=]|(?<=\w)\()|\s*<!")


def bare_tags(html: str) -> str:
    """Without attributes, and with a line break before each block. What only looks like markup is escaped."""
    tags = [tag for tag in _TAG.finditer(html)]  # noqa: C416 (`list` would keep the GIL throughout)
    closed, last_comment_end = _closed_containers(tags), html.rfind("-->")
    parts: list[str] = []
    position = 0
    for tag in tags:
        name = (tag["name"] or "").lower()
        if not name:
            is_markup = tag["declaration"] or (tag["comment"] and tag.start() < last_comment_end)
            bare = tag[0] if is_markup else f"&lt;{tag[0][1:]}"
        elif _is_comparison(tag):
            bare = tag[0].replace("<", "&lt;")
        elif (name in _CONTAINERS or name in _NEVER_CLOSED) and tag.start() not in closed:
            bare = f"&lt;{tag[0][1:]}" if _is_named_in_prose(tag) else ""
        else:
            bare = f"{LINE_BREAK * (name in BLOCKS)}<{tag['slash']}{tag['name']}>"
        parts += (html[position : tag.start()], bare)
        position = tag.end()
    return "".join(parts) + html[position:]


def _closed_containers(tags: list[re.Match[str]]) -> set[int]:
    """Where the tags start that open and close a container."""
    closed: set[int] = set()
    unmatched: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    next_end: dict[str, re.Match[str]] = {}
    for tag in reversed(tags):
        name = (tag["name"] or "").lower()
        if name not in _CONTAINERS or tag["rest"].endswith("/"):
            continue
        if tag["slash"]:
            unmatched[name].append(tag)
            next_end[name] = tag
            continue
        end = unmatched[name].pop() if unmatched[name] else None
        if name in _CODE and _LOOKS_LIKE_CODE.match(tag.string, tag.end()):
            end = next_end.get(name)  # a script may write a tag of its own name
        elif name in (*_CODE, "title") and _is_named_in_prose(tag) and _follows_a_word(tag):
            end = None
        if end:
            closed |= {tag.start(), end.start()}
    return closed


def _is_named_in_prose(tag: re.Match[str]) -> bool:
    """As in "the <select> element"."""
    if tag["rest"] or (tag["slash"] and not _follows_a_word(tag)):
        return False
    return _SENTENCE_GOES_ON.match(tag.string, tag.end()) is not None


def _follows_a_word(tag: re.Match[str]) -> bool:
    return re.fullmatch(r"\w |.[(`'\"‘“]", tag.string[max(tag.start() - 2, 0) : tag.start()]) is not None


def _is_comparison(tag: re.Match[str]) -> bool:
    """As in "a <b and c> d", where words stand in the place of attributes."""
    rest = tag["rest"]
    return len(rest) > 3 and "=" not in rest and _TWO_WORDS.search(_FLAG.sub("", rest[:1000])) is not None
