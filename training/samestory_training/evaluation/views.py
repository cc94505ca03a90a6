"""The same articles as feeds also send them: shortened, marked up, in capitals or wrapped in notices."""

import html
from collections.abc import Callable, Sequence
from dataclasses import replace

from samestory.text.cleaning import has_words
from samestory.text.en_v1.boilerplate import split_sentences
from samestory_training.data.dataset import Document, Pair

View = Callable[[Document], Document]
_TEASER_CHARS = 100
_BRIEF_CHARS = 800  # past the usual token window, so a brief shares its article's embedding


def unchanged(document: Document) -> Document:
    return document


def headline(document: Document) -> Document:
    """The title, or for want of one the first sentence."""
    return replace(document, title=document.title or opening(document.text, 1), text="")


def teaser(document: Document) -> Document:
    """The title and a line or two, as most feeds send."""
    return replace(document, text=opening(document.text, _TEASER_CHARS))


def brief(document: Document) -> Document:
    return replace(document, text=opening(document.text, _BRIEF_CHARS))


def in_capitals(document: Document) -> Document:
    return replace(document, title=document.title.upper(), text=document.text.upper())


def as_html(document: Document) -> Document:
    paragraphs = "".join(f'<p class="copy">{_escaped(line)}</p>\n' for line in document.text.splitlines())
    page = (
        "<style>.copy{margin:0 0 1em}</style><script>window.slots=[{id:'top',size:[728,90]}];</script>"
        f'<div class="entry"><img src="/media/lead.jpg" alt="">{paragraphs}</div>'
    )
    return replace(document, title=_escaped(document.title), text=page)


def wrapped(before: str, after: str) -> View:
    return lambda document: replace(document, text=f"{before}\n{document.text}\n{after}")


def opening(text: str, chars: int) -> str:
    """Whole sentences from the start, up to the first that reaches `chars` and has a word."""
    taken = ""
    for sentence in split_sentences(text):
        taken = f"{taken} {sentence}".strip()
        if len(taken) >= max(chars, 30) and has_words(taken):
            break
    return taken


def viewed(pairs: Sequence[Pair], first: View, second: View) -> list[Pair]:
    return [Pair(first(pair.a), second(pair.b), pair.label) for pair in pairs]


def _escaped(text: str) -> str:
    return html.escape(text).encode("ascii", "xmlcharrefreplace").decode()
