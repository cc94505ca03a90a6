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
    Select,
    and_,
    cast,
    column,
    delete,
    false,
    select,
    table,
    text,
)
from sqlalchemy.dialects.postgresql import TSQUERY

from app.errors import InputError
from app.store.schema import WORDS_TABLE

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
_FTS5 = table(WORDS_TABLE, column("rowid"), column("words"))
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
    # No query has the mark between the two, so a phrase cannot run from the title into the text.
    rows = [{"key": key, "words": written([*words_in(a), "¶", *words_in(b)])} for key, a, b in texts]
    connection.execute(_SAVE[kind], rows)


def forget_words(connection: Connection, keys: Sequence[int] | Select[int]) -> None:
    if connection.dialect.name == "sqlite":  # an FTS5 table takes no foreign key
        connection.execute(delete(_FTS5).where(_FTS5.c.rowid.in_(keys)))


@dataclass(frozen=True)
class Query:
    wanted: list[list[Phrase]]  # one of each list
    unwanted: list[Phrase]

    @classmethod
    def parse(cls, written: str) -> "Query":
        """Words, "phrases", OR and -word. Any other sign is punctuation."""
        if len(written) > MAX_QUERY_CHARS:
            raise InputError("invalid_request", f"q: the limit is {MAX_QUERY_CHARS} characters")
        query, is_alternative = cls([], []), False
        for minus, quoted, bare in _TERM.findall(written):
            phrase = tuple(words_in(quoted or bare))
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

    def condition(self, kind: str, key: ColumnElement[int]) -> ColumnElement[bool]:
        """On an article's key. A query without a word finds nothing."""
        parts = [key.in_(_holders(kind, self.wanted))] if self.wanted else []
        if self.unwanted:
            parts.append(~key.in_(_holders(kind, [self.unwanted])))
        return and_(*parts) if parts else false()


def _holders(kind: str, wanted: list[list[Phrase]]) -> Select[int]:
    if kind == "sqlite":
        groups = (" OR ".join(f'"{" ".join(phrase)}"' for phrase in group) for group in wanted)
        return select(_FTS5.c.rowid).where(_FTS5.c.words.op("MATCH")(" AND ".join(f"({x})" for x in groups)))
    groups = (
        " | ".join(" <-> ".join(f"'{word}'" for word in phrase) for phrase in group) for group in wanted
    )
    query = cast(" & ".join(f"({group})" for group in groups), TSQUERY)
    return select(_VECTORS.c.article).where(_VECTORS.c.words.op("@@")(query))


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
