"""Everything that scoring needs from one article, computed once."""

import sys
import zlib
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray

from app.encoding.encoder import window
from app.records.dates import Published
from app.records.warnings import RECORD_WARNINGS, RecordWarning
from app.scoring.cues import cue_table
from app.scoring.lexicon import Lexicon
from app.scoring.terms import Table, tables_of
from app.text.content import Content
from app.text.pipeline import Kind, Language, Story

READ_CHARS = 30_000  # about 5,000 words
READ_TITLE_CHARS = 1000
WIDEST_WINDOW = 128  # tokens; no hybrid model reads more
_SHORT_TEXT_TERMS = 12
_TERMS_TO_JUDGE_LANGUAGE = 60
_SHORTEST_TRACKED_SENTENCE = 25  # characters
_FIXED_BYTES = 1500

WarningCode = Literal[
    "truncated",
    "title_only",
    "short_text",
    "not_english",
    "only_boilerplate",
    "only_link",
    "template",
    "no_longer_matches",
    "outside_window",
    RecordWarning,
]
WARNING_MESSAGES: dict[WarningCode, str] = {
    "truncated": f"only the first {READ_CHARS:,} characters of the text "
    f"and {READ_TITLE_CHARS:,} of the title were read",
    "title_only": "the article has a title but no text of its own, so there are few details to compare",
    "short_text": "the text is very short, so there are few details to compare",
    "not_english": "the article does not look like English, the only language that this model reads; "
    "the model `world` reads any",
    "only_boilerplate": "the article has only a generic title or a site's notices, which name no event",
    "only_link": "the text is only a link, so it was compared as an address",
    "template": "some of the text is a template that also stands under other titles, and was left out",
    "no_longer_matches": "since its edit the article no longer links to its story; a split is suggested",
    "outside_window": "there are matches, but outside the window; send a date, or `window_hours`",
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

    @property
    def is_generic(self) -> bool:
        """Could stand for any event, so it must not link articles into a story."""
        return "only_boilerplate" in self.warnings

    @property
    def nbytes(self) -> int:
        parts = (self.content.title, self.content.text, self.opening, self.sentence_keys)
        keys = 36 * len(self.sentence_keys)
        tables = sum(table.nbytes for table in (self.terms, self.phrases, self.cues) if table)
        return _FIXED_BYTES + keys + sum(map(sys.getsizeof, parts)) + tables


def analyse(content: Content, lexicon: Lexicon, story: Story | None = None) -> Analysis:
    """`story` replaces the content's own, for a pair that has had its shared boilerplate removed."""
    read = Content(content.title[:READ_TITLE_CHARS], content.text[:READ_CHARS])
    pipeline = lexicon.pipeline
    story = story or pipeline.story_of(read)
    whole = story.whole
    tokens, title_tokens = lexicon.look_up(pipeline.tokens_of(whole)), len(pipeline.tokens_of(story.title))
    terms, phrases = tables_of(tokens, title_tokens)
    language = pipeline.language_of(whole) if pipeline.language_of else None
    length = int((tokens["kind"] >= int(Kind.WORD)).sum())
    return Analysis(
        content=read,
        opening=window(whole, WIDEST_WINDOW),
        terms=terms,
        phrases=phrases,
        sentence_keys=frozenset(
            [
                zlib.crc32(each.lower().encode())
                for each in story.sentences
                if len(each) >= _SHORTEST_TRACKED_SENTENCE
            ]
        ),
        length=length,
        warnings=_warnings(story, tokens, length, truncated=read != content, reads_english_only=not language),
        cues=cue_table(tokens, title_tokens, terms) if pipeline.cue_of else None,
        language=language,
    )


def _warnings(
    story: Story, tokens: NDArray[Any], length: int, truncated: bool, reads_english_only: bool
) -> tuple[WarningCode, ...]:
    kind = tokens["kind"]
    stop_words, foreign_words = int((kind == int(Kind.STOP)).sum()), int(tokens["foreign"].sum())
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
        "only_boilerplate": story.only_boilerplate
        or (length < _SHORT_TEXT_TERMS and bool(tokens["generic"][kind == int(Kind.WORD)].all())),
    }
    return tuple(code for code, applies in found.items() if applies)
