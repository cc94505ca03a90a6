"""Everything that scoring needs from one article, computed once."""

import sys
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from samestory.analysis.characters import character_table
from samestory.analysis.cues import cue_tables
from samestory.analysis.lexicon import Lexicon
from samestory.analysis.phrases import phrase_tables
from samestory.analysis.tables import Table
from samestory.analysis.terms import Terms
from samestory.analysis.texts import Texts
from samestory.encoding.encoder import Vectors, window
from samestory.records.dates import Published
from samestory.records.warnings import RECORD_WARNINGS, RecordWarning
from samestory.text.content import Content
from samestory.text.pipeline import Kind, Language, Story

READ_CHARS = 30_000  # about 5,000 words
READ_TITLE_CHARS = 1000
WIDEST_WINDOW = 128  # tokens; no hybrid model reads more
_SHORT_TEXT_TERMS = 12
_TERMS_TO_JUDGE_LANGUAGE = 60
_SHORTEST_TRACKED_SENTENCE = 25  # characters
_FIXED_BYTES = 700
_NO_KEYS: frozenset[int] = frozenset()

WarningCode = Literal[
    "truncated",
    "title_only",
    "short_text",
    "not_english",
    "model_unavailable",
    "only_boilerplate",
    "only_link",
    "template",
    "no_longer_matches",
    "outside_window",
    "id_taken",
    RecordWarning,
]
WARNING_MESSAGES: dict[WarningCode, str] = {
    "truncated": f"only the first {READ_CHARS:,} characters of the text "
    f"and {READ_TITLE_CHARS:,} of the title were read",
    "title_only": "the article has a title but no text of its own, so there are few details to compare",
    "short_text": "the text is very short, so there are few details to compare",
    "not_english": "the article does not look like English, the only language that this model reads; "
    "the model `world` reads any",
    "model_unavailable": "the article is not in English and the model `world` could not be loaded, "
    "so it was joined only by its address or as a copy",
    "only_boilerplate": "the article has only a generic title or a site's notices, which name no event",
    "only_link": "the text is only a link, so it was compared as an address",
    "template": "some of the text is a template that also stands under other titles, and was left out",
    "no_longer_matches": "since its edit the article no longer links to its story; a split is suggested",
    "outside_window": "there are matches, but outside the window; send a date, or `window_hours`",
    "id_taken": "another article has this record's id, so it is stored under the `id` of this result",
    **RECORD_WARNINGS,  # type: ignore[dict-item]
}


@dataclass(frozen=True, slots=True, eq=False)
class Analysis:
    content: Content  # the part that was read
    opening: str  # what the transformer reads
    terms: Table
    phrases: Table
    sentence_keys: frozenset[int]
    length: int  # terms, with repeats
    warnings: tuple[WarningCode, ...]
    published: Published | None = None
    cues: Table | None = None  # these two only if the pipeline gives them
    language: Language | None = None
    vector: Vectors | None = None  # its same-event embedding, where the caller has kept that
    characters: Table | None = None  # only of Chinese and Japanese

    @property
    def is_generic(self) -> bool:
        """Could stand for any event, so it must not link articles into a story."""
        return "only_boilerplate" in self.warnings

    @property
    def nbytes(self) -> int:
        parts = (self.content.title, self.content.text, self.opening, self.sentence_keys)
        keys = 36 * len(self.sentence_keys)
        tables = sum(
            table.nbytes for table in (self.terms, self.phrases, self.cues, self.characters) if table
        )
        return _FIXED_BYTES + keys + sum(map(sys.getsizeof, parts)) + tables


def analyse(content: Content, lexicon: Lexicon, story: Story | None = None) -> Analysis:
    """`story` replaces the content's own, for a pair that has had its shared boilerplate removed."""
    return analyse_many([content], lexicon, [story] if story else None)[0]


def analyse_many(
    contents: Sequence[Content], lexicon: Lexicon, stories: Sequence[Story] | None = None
) -> list[Analysis]:
    """Of one content or more. None depends on the others."""
    pipeline = lexicon.pipeline
    read = list(map(_part_read, contents))
    stories = stories or list(map(pipeline.story_of, read))
    wholes = [story.whole for story in stories]
    tokens = list(map(lexicon.read, wholes))
    title_tokens = [
        len(own if whole == story.title else lexicon.read(story.title))
        for story, whole, own in zip(stories, wholes, tokens, strict=True)
    ]
    texts = Texts.of(tokens, title_tokens)
    terms = Terms.of(texts)
    phrases, cues = phrase_tables(texts, terms), cue_tables(texts, terms) if pipeline.cue_of else None
    counts = _counts(texts)
    languages = [pipeline.language_of(whole) if pipeline.language_of else None for whole in wholes]
    return [
        Analysis(
            content=read[at],
            opening=window(wholes[at], WIDEST_WINDOW),
            terms=terms.tables[at],
            phrases=phrases[at],
            sentence_keys=_sentence_keys(story),
            length=counts[at].terms,
            warnings=_warnings(story, counts[at], read[at] is not contents[at], not pipeline.language_of),
            cues=cues[at] if cues else None,
            language=language,
            characters=character_table(wholes[at], lexicon.character_rarity)
            if language and language.script == "CJK"
            else None,
        )
        for at, (story, language) in enumerate(zip(stories, languages, strict=True))
    ]


class _Counts(NamedTuple):
    terms: int
    stop_words: int
    foreign_words: int
    particular_words: int


def _counts(texts: Texts) -> list[_Counts]:
    kind, foreign, generic = (texts.tokens[field] for field in ("kind", "foreign", "generic"))
    counted = (kind >= int(Kind.WORD), kind == int(Kind.STOP), foreign, (kind == int(Kind.WORD)) & ~generic)
    return list(map(_Counts, *(texts.count(each).tolist() for each in counted)))


def _part_read(content: Content) -> Content:
    if len(content.title) <= READ_TITLE_CHARS and len(content.text) <= READ_CHARS:
        return content
    return Content(content.title[:READ_TITLE_CHARS], content.text[:READ_CHARS])


def _sentence_keys(story: Story) -> frozenset[int]:
    long_enough = [each for each in story.sentences if len(each) >= _SHORTEST_TRACKED_SENTENCE]
    return frozenset([zlib.crc32(each.lower().encode()) for each in long_enough]) or _NO_KEYS


def _warnings(
    story: Story, counts: _Counts, truncated: bool, reads_english_only: bool
) -> tuple[WarningCode, ...]:
    length, stop_words, foreign_words, particular_words = counts
    found: dict[WarningCode, bool] = {
        "truncated": truncated,
        "title_only": not story.sentences,
        "short_text": bool(story.sentences) and length < _SHORT_TEXT_TERMS,
        "not_english": reads_english_only
        and (
            foreign_words > max(stop_words, 1)
            or foreign_words * 2 > length > 0
            or (length >= _TERMS_TO_JUDGE_LANGUAGE and stop_words < length / 8)
        ),
        "only_boilerplate": story.only_boilerplate or (length < _SHORT_TEXT_TERMS and not particular_words),
    }
    return _one_copy(tuple([code for code, applies in found.items() if applies]))


@cache
def _one_copy(codes: tuple[WarningCode, ...]) -> tuple[WarningCode, ...]:
    return codes
