"""Text search, in SQLite's FTS5 or a PostgreSQL tsvector.

Words are split and folded here and not by the database, so that both give the same answers.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import regex
from sqlalchemy import (
    ColumnElement,
    Connection,
    cast,
    column,
    false,
    select,
    table,
    text,
)
from sqlalchemy.dialects.postgresql import TSQUERY

from samestory.collection.db.schema import WORDS_TABLE
from samestory.errors import InputError

Phrase = tuple[str, ...]
MAX_QUERY_CHARS = 500
# Without spaces between words, each character is a token, and a word is found as a phrase.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Hangul}ー"
_WORD = regex.compile(
    rf"[{_UNSPACED}]\p{{M}}{{0,4}}|[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]{{1,100}}", regex.V1
)
_ACCENTS = regex.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_TERM = regex.compile(r'(-?)(?:["“”„]([^"“”„]*)["“”„]?|([^\s"“”„]+))')
# PostgreSQL's limits on a tsvector.
_LAST_PLACE, _PLACES_OF_A_WORD, _VECTOR_BYTES = 16_383, 255, 1_000_000
FTS5 = table(WORDS_TABLE, column("rowid"), column("words"))
_VECTORS = table(WORDS_TABLE, column("article"), column("words"))
_SAVE = {
    "sqlite": text(f"INSERT OR REPLACE INTO {WORDS_TABLE} (rowid, words) VALUES (:key, :words)"),
    "postgresql": text(
        f"INSERT INTO {WORDS_TABLE} VALUES (:key, CAST(:words AS tsvector)) "
        "ON CONFLICT (article) DO UPDATE SET words = excluded.words"
    ),
}


def words_in(written: str) -> list[str]:
    """Without case or accents."""
    folded = written.casefold()
    if not folded.isascii():
        bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", written).casefold()).translate(_STROKED)
        folded = unicodedata.normalize("NFC", bare)
    return list(_WORD.findall(folded))


def index_words(connection: Connection, texts: Sequence[tuple[int, str, str]]) -> None:
    """Takes each article's key, title and text."""
    kind = connection.dialect.name
    written = " ".join if kind == "sqlite" else _vector
    connection.execute(_SAVE[kind], [{"key": key, "words": written(_words_of(a, b))} for key, a, b in texts])


def _words_of(title: str, body: str) -> list[str]:
    """No query has the mark between the two, so a phrase cannot run from the title into the text."""
    return [*words_in(title), "¶", *words_in(body)]


class Searchable:
    """One article, for asking many queries without the index."""

    def __init__(self, title: str, body: str) -> None:
        words = _words_of(title, body)
        self.words, self._line = set(words), f" {' '.join(words)} "

    def has(self, phrase: Phrase) -> bool:
        return f" {' '.join(phrase)} ".removesuffix("* ") in self._line


def is_part(source: str) -> bool:
    return len(source) > 2 and source[0] == source[-1] == "*"


def finds_source(wanted: str, source: str | None) -> bool:
    """By its whole name, or by a `*part*`. The databases do not agree on case, so Python decides."""
    name = (source or "").strip().casefold()
    return wanted[1:-1].strip().casefold() in name if name and is_part(wanted) else wanted.casefold() == name


@dataclass(frozen=True)
class Query:
    wanted: list[list[Phrase]]  # one of each list
    unwanted: list[Phrase]

    @classmethod
    def parse(cls, written: str) -> "Query":
        """Words, "phrases", OR, -word and start*. Any other sign is punctuation."""
        if len(written) > MAX_QUERY_CHARS:
            raise InputError("invalid_request", f"q: the limit is {MAX_QUERY_CHARS} characters")
        query, is_alternative = cls([], []), False
        for minus, quoted, bare in _TERM.findall(written):
            phrase = tuple(words_in(quoted or bare))
            if phrase and bare.endswith("*"):
                phrase = (*phrase[:-1], f"{phrase[-1]}*")
            if bare == "OR" and not minus and query.wanted:
                is_alternative = True
            elif phrase and minus:
                query.unwanted.append(phrase)
            elif phrase:
                if not is_alternative:
                    query.wanted.append([])
                query.wanted[-1].append(phrase)
                is_alternative = False
        return query

    def finds(self, article: Searchable) -> bool:
        has_wanted = all(any(map(article.has, group)) for group in self.wanted)
        return has_wanted and not any(map(article.has, self.unwanted))

    def condition(self, kind: str, key: ColumnElement[int]) -> ColumnElement[bool]:
        """On an article's key. A query without a word finds nothing."""
        if not (self.wanted or self.unwanted):
            return false()
        if kind == "sqlite":
            holders = select(FTS5.c.rowid).where(FTS5.c.words.op("MATCH")(self._for_fts5()))
            return key.in_(holders) if self.wanted else ~key.in_(holders)
        # One query, since PostgreSQL runs NOT IN again for each row once the list outgrows its memory.
        matches = _VECTORS.c.words.op("@@")(cast(self._for_postgres(), TSQUERY))
        return key.in_(select(_VECTORS.c.article).where(matches))

    def _for_fts5(self) -> str:
        """It has no NOT by itself, so without a wanted word this finds the articles to leave out."""

        def any_of(group: list[Phrase]) -> str:
            return " OR ".join(f'"{" ".join(phrase)}"'.replace('*"', '"*') for phrase in group)

        wanted = " AND ".join(f"({any_of(group)})" for group in self.wanted)
        return " NOT ".join(f"({each})" for each in (wanted, any_of(self.unwanted)) if each)

    def _for_postgres(self) -> str:
        def any_of(group: list[Phrase]) -> str:
            return " | ".join(
                " <-> ".join(f"'{word}'".replace("*'", "':*") for word in phrase) for phrase in group
            )

        wanted = [f"({any_of(group)})" for group in self.wanted]
        return " & ".join([*wanted, f"!({any_of(self.unwanted)})"] if self.unwanted else wanted)


def _vector(words: Sequence[str]) -> str:
    places: dict[str, list[str]] = defaultdict(list)
    for place, word in enumerate(words, 1):
        held = places[word]
        if not held or (place < _LAST_PLACE and len(held) < _PLACES_OF_A_WORD):
            held.append(str(min(place, _LAST_PLACE)))
    entries, size = [], 0
    for word, held in places.items():
        size += len(word.encode()) + 2 * len(held) + 4
        if size < _VECTOR_BYTES:
            entries.append(f"'{word}':{','.join(held)}")
    return " ".join(entries)
