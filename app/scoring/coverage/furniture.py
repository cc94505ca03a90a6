"""Tells what a site adds to a story, such as its name, a dateline or a credit, from the story."""

import regex

from app.scoring.coverage import wordlists
from app.scoring.coverage.words import is_figure, length_of, reverses, words_of
from app.text.content import Content
from app.text.en_v1.boilerplate import story_of

_SENTENCE_END = regex.compile(r"(?<=[.!?…][\"”’»)]?) +|(?<=[。！？।۔؟][」”]?)(?![」”]) *|\n")
_TITLE_PART = regex.compile(r"( (?:\||::|•|»|/|-{1,2}|–|—) |[|｜]|: |：|(?<=^[A-Z]{3,9}(?: \d)?)-(?=\p{Lu}))")
_BRACKETED_END = regex.compile(
    r"^[(\[（【]([^()\[\]（）【】]{1,40})[)\]）】] ?| ?[(\[（【]([^()\[\]（）【】]{1,40})[)\]）】]$"
)
_BARS = ("|", "｜", "::", "•", "»")
_DATELINE = regex.compile(
    r"(?:[^()（）]{0,60}[(（][^()（）]{1,40}[)）](?: ?[-–—:]+)?|【[^【】]{1,40}】|\[[^\[\]]{1,40}\]"
    r"|[^:–—]{2,60}?(?: -{1,2} | ?[–—] ?|: |\.- )|.{2,20}?\d日[电電讯訊](?: ?[(（][^()（）]{1,30}[)）])?) ?"
)
_IN_BRACKETS = regex.compile(r"[(（\[【].*?[)）\]】]")
_LOWER_CASE_WORD = regex.compile(r"(?<![\w.'’])\p{Ll}{4,}(?![\w.]*\.\w)")
_CAPITAL = regex.compile(r"\p{Lu}")
_LONGEST_NAME = 5  # words
_LONGEST_DATELINE = 9
_LONGEST_CREDIT = 25
_SHORTEST_HEADLINE = 3
_EDGE = 4  # sentences


def split_sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def headline_of(title: str, has_body: bool) -> str:
    """The title without outlet and section. With nothing else to go by, a doubtful part stays."""
    while (end := _BRACKETED_END.search(title)) and _is_tag(end[1] or end[2], title, has_body):
        title = title[: end.start()] + title[end.end() :]
    parts = _TITLE_PART.split(title)
    while len(parts) > 1:
        head, tail = "".join(parts[:-2]), "".join(parts[2:])
        is_signed = ":" not in parts[-2].replace("::", "") and "：" not in parts[-2]
        if _is_headline(head) and is_signed and _is_outlet(parts[-1], parts[-2], head, has_body):
            del parts[-2:]
        elif _is_headline(tail) and _is_tag(parts[0], tail, has_body):
            del parts[:2]
        else:
            break
    return "".join(parts)


def news_of(text: str) -> list[str]:
    """The sentences of a text that are no notice, credit or plug."""
    # With a title, the English rules may take the whole text for notices.
    english = story_of(Content("title", text[:-60] + wordlists.READ_ON.sub("…", text[-60:])))
    sentences = [each for line in english.sentences for each in split_sentences(line)]
    return [
        sentence
        for place, sentence in enumerate(sentences)
        if not _is_credit(sentence, at_edge=min(place, len(sentences) - 1 - place) < _EDGE)
    ]


def without_dateline(sentence: str) -> tuple[str, str]:
    """The place that the dateline names, if any, and the rest of the sentence."""
    dateline = _DATELINE.match(sentence)
    if not dateline or _LOWER_CASE_WORD.search(_IN_BRACKETS.sub("", dateline[0])):
        return "", sentence
    words, rest = words_of(dateline[0]), sentence[dateline.end() :]
    if length_of(words) > _LONGEST_DATELINE or reverses(words) or rest[:1].islower():
        return "", sentence
    return _IN_BRACKETS.sub("", dateline[0]), rest


def _is_credit(sentence: str, at_edge: bool) -> bool:
    if len(sentence) > 10 * _LONGEST_CREDIT:
        return False
    if wordlists.PLUG.search(sentence) or (at_edge and wordlists.CREDIT.match(sentence)):
        return length_of(words_of(sentence)) <= _LONGEST_CREDIT
    if not at_edge:
        return False
    if wordlists.BYLINE.fullmatch(sentence) and sentence[-1] not in ".。":
        return not _LOWER_CASE_WORD.search(sentence)
    signature = _BRACKETED_END.fullmatch(sentence.rstrip(".。"))
    return signature is not None and _is_name(signature[0], figures=False) and len(words_of(sentence)) <= 8


def _is_headline(text: str) -> bool:
    return length_of(words_of(text)) >= _SHORTEST_HEADLINE


def _is_name(text: str, figures: bool) -> bool:
    words = words_of(text)
    if length_of(words) > _LONGEST_NAME or reverses(words) or (not figures and any(map(is_figure, words))):
        return False
    return len(words) == 1 or not _LOWER_CASE_WORD.search(text)


def _is_tag(text: str, headline: str, has_body: bool) -> bool:
    """Such as `VIDEO`, `UPDATE 2` or, where the text will tell the rest, a section's name."""
    words = [word for word in words_of(text) if not word.isdecimal()]
    if words and (wordlists.LABELS.issuperset(words) or "".join(words) in wordlists.LABELS):
        return _is_headline(headline.replace(text, ""))
    is_known = has_body or wordlists.OUTLET.search(text) is not None
    return is_known and _is_name(text, figures=False) and _is_headline(headline.replace(text, ""))


def _is_outlet(text: str, separator: str, headline: str, has_body: bool) -> bool:
    if wordlists.OUTLET.search(text) or separator.strip() in _BARS:
        return _is_name(text, figures=not text[:1].isdecimal() or len(text.split()) == 1)
    # Capitals mark a name only where the headline does without them.
    stands_out = _CAPITAL.match(text) is not None and _LOWER_CASE_WORD.search(headline) is not None
    is_tag = _is_tag(text, headline, has_body and not text.islower())
    return is_tag or (stands_out and _is_name(text, figures=False))
