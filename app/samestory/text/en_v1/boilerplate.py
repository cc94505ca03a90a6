"""Removes what a site says about itself: outlet names, teaser markers, notices, plugs and footers."""

import re
import string

from samestory.text.cleaning import has_words
from samestory.text.content import Content
from samestory.text.pipeline import Story

_SENTENCE_ENDS = (". ", "? ", "! ", '." ', ".” ")
_MARKER = re.compile(
    r"(?:\[\+\d+ chars\]|\[(?:…|\.\.\.)\]|\[?\b(?:read more|read the full (?:story|article)|continue reading"
    r"|keep reading)\W{0,6}|\bthe post .{1,200} (?:appeared first|first appeared) on .{1,60})$",
    re.IGNORECASE,
)
_LINK = re.compile(r" ?https?://\S+", re.IGNORECASE)
_MARKER_REACH = 300
_MARKER_WORDS = ("[", "read", "appeared")

# Phrases that only a site says. Those that open a sentence are apart, or they would be tried at every letter.
_SITE_PHRASE = re.compile(
    r"all rights reserved|click here|tap here|enable javascript|©"
    r"|may not be (?:published|reproduced|republished)|no part of this|story continues below"
    r"|contributed (?:to this (?:report|story|article)|reporting)|this (?:site|website) uses"
)
_SITE_OPENING = re.compile(
    r"^copyright (?:\(c\)|\d{4}|by\b)"
    r"|^\W*(?:additional )?(?:reporting|editing) by |^\W*advertisement\W*$"
    r"|^\W*(?:read more|read also|also read|related|see also|watch|photo|image)(?: \w+)?:"
    r"|^\W*(?:sign up|sign in|log in|subscribe|register) (?:for|to|now|today|here|and)\b"
    r"|^\W*(?:follow|like) (?:us|him|her|@)|^\W*follow .{1,50} on (?:twitter|facebook|instagram)"
    r"|^\W*share (?:this|on)\b|^\W*(?:accept|reject) all\b|^\W*never miss\b"
    r"|^\W*support (?:\w+ ){1,2}journalism|^\W*already a (?:subscriber|member)"
)
_PHRASE_WORDS = frozenset(
    b"reserved click tap javascript copyright reproduced republished published continues contributed "
    b"reporting editing advertisement read related see watch photo image sign log register follow like share "
    b"accept reject miss already".split()
)
# Words of a site's business. They count only where the sentence also speaks to the reader.
_SITE_WORDS = frozenset(
    b"adblocker ads advertising affiliate alerts app browser browsing commenting consent cookie cookies "
    b"donate inbox journalism login newsletter newsletters newsroom notifications password paywall "
    b"personalised personalized preferences privacy readers subscribe subscriber subscribers subscribing "
    b"subscription subscriptions unlimited unsubscribe website".split()
)
_ADDRESS_WORDS = frozenset(b"our please we you your".split())
_SPEECH = re.compile(r"[\"“”]|\b(?:said|says|told|wrote|added)\b")
_TO_SPACES = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_LONGEST_NOTICE = 600  # characters; a longer sentence or paragraph is more likely to be news

_TITLE_BAR = re.compile(r" (?:\||::|•|») ")
_TITLE_DASH = re.compile(r" (?:-{1,2}|–|—) ")
_SMALL_WORDS = frozenset(("of", "the", "and", "for", "&"))
_LONGEST_OUTLET = 5
_SHORTEST_HEADLINE = 4


def story_of(content: Content) -> Story:
    title = _without_outlet(content.title)
    text = _LINK.sub("", content.text) if "://" in content.text else content.text
    paragraphs = [split_sentences(_without_marker(line)) for line in text.split("\n")]
    sentences = tuple(sentence for paragraph in paragraphs for sentence in _news_of(paragraph))
    if any(map(has_words, sentences)):
        return Story(title, sentences)
    if title:
        return Story(title, ())
    return Story("", tuple(split_sentences(content.text)), only_boilerplate=True)


def split_sentences(text: str) -> list[str]:
    """Ignores letter case, so that a text in capitals splits alike. Abbreviations split too, harmlessly."""
    for end in _SENTENCE_ENDS:
        if end in text:
            text = text.replace(end, end[:-1] + "\n")
    return text.split("\n") if text else []


def site_voice(text: str) -> float:
    """The share of words that belong to a site addressing its readers."""
    words = _words(text.lower())
    return sum(word in _SITE_WORDS or word in _ADDRESS_WORDS for word in words) / max(len(words), 1)


def _words(lowered: str) -> list[bytes]:
    return lowered.encode("ascii", "replace").translate(_TO_SPACES).split()


def _without_marker(line: str) -> str:
    tail = line[-_MARKER_REACH:]
    lowered = tail.lower()
    if any(word in lowered for word in _MARKER_WORDS):
        while marker := _MARKER.search(tail):
            tail = tail[: marker.start()].rstrip()
    return line[:-_MARKER_REACH] + tail


def _news_of(paragraph: list[str]) -> list[str]:
    news = [sentence for sentence in paragraph if not _is_notice(sentence)]
    if len(news) == len(paragraph):
        return news
    # The rest of a short paragraph that is mostly notice is notice too, unless it opens the paragraph.
    size, left = sum(map(len, paragraph)), sum(map(len, news))
    opens_with_news = bool(news) and news[0] is paragraph[0] and not site_voice(news[0])
    return [] if size <= _LONGEST_NOTICE and left < size / 3 and not opens_with_news else news


def _is_notice(sentence: str) -> bool:
    if len(sentence) > _LONGEST_NOTICE:
        return False
    lowered = sentence.lower()
    words = _words(lowered)
    if _SITE_WORDS.isdisjoint(words):
        if _PHRASE_WORDS.isdisjoint(words) and "©" not in sentence:
            return False
    elif not _ADDRESS_WORDS.isdisjoint(words) and not _SPEECH.search(lowered):
        return True
    return bool(_SITE_OPENING.match(lowered) or _SITE_PHRASE.search(lowered))


def _without_outlet(title: str) -> str:
    title = max(_TITLE_BAR.split(title), key=lambda part: (has_words(part), len(part.split())))
    *headline, last = _TITLE_DASH.split(title)
    words = last.split()
    is_outlet = len(words) <= _LONGEST_OUTLET and all(
        word[0].isupper() or word in _SMALL_WORDS or "." in word[:-1] or word.isdigit() for word in words
    )
    rest = " - ".join(headline)
    return rest if is_outlet and has_words(rest) and len(rest.split()) >= _SHORTEST_HEADLINE else title
