"""Works out the new columns of schema 0002 for what release 0.1 stored."""

import time
from collections import deque
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, text

from app.records.addresses import host_of
from app.scoring.coverage import Wording, covers
from app.scoring.reading import address_in
from app.store.schema import AnyRow, lookup_key, source_key
from app.store.words import index_words
from app.text.content import Content
from app.text.language import language_of

_ROWS_AT_ONCE = 500
_ORIGINALS_TRIED = 32
# The `news` of release 0.1 gave probabilities that ran low, and thresholds were chosen against those.
_RELEASED_NEWS, _ITS_THRESHOLD = "e0dc4c81d9931739", 0.365
_MEMBERS = "FROM samestory_articles a WHERE a.story = samestory_stories.key"
_STATEMENTS = (
    f"""UPDATE samestory_stories SET
        (size, sources, originals, earliest, latest) = (
            SELECT count(*), count(DISTINCT source_key), count(*) - count(copy_of), min(starts), max(starts)
            {_MEMBERS}),
        representative = (SELECT a.id {_MEMBERS} ORDER BY a.key LIMIT 1), grown = 1
    WHERE EXISTS (SELECT 1 {_MEMBERS})""",
    "UPDATE samestory_stories SET reviewed = TRUE WHERE size = 0",
    """UPDATE samestory_collections SET (articles, stories) = (
        SELECT coalesce(sum(size), 0), count(*) FROM samestory_stories s
        WHERE s.collection = samestory_collections.key AND size > 0)""",
    "UPDATE samestory_collections SET last_change = articles + stories",
    """INSERT INTO samestory_changes (collection, number, at, kind, id, gone, other)
    SELECT collection, row_number() OVER (PARTITION BY collection ORDER BY key), :now, 'story', id, FALSE,
        representative
    FROM samestory_stories WHERE size > 0""",
    """INSERT INTO samestory_changes (collection, number, at, kind, id, gone, story, relation, other)
    SELECT a.collection, c.stories + row_number() OVER (PARTITION BY a.collection ORDER BY a.key), :now,
        'article', a.id, FALSE, s.id,
        CASE WHEN a.copy_of IS NOT NULL THEN 'copy' WHEN a.relation = 'new' THEN 'new' ELSE 'same_event' END,
        cover.id
    FROM samestory_articles a
    JOIN samestory_collections c ON c.key = a.collection
    JOIN samestory_stories s ON s.key = a.story
    LEFT JOIN samestory_articles cover ON cover.key = a.copy_of""",
    f"""UPDATE samestory_collections SET threshold_anchor = {_ITS_THRESHOLD}
    WHERE bundle_version = '{_RELEASED_NEWS}' AND threshold IS NOT NULL AND method <> 'paper'""",
)
_SAVE = text(
    "UPDATE samestory_articles SET source = :source, source_key = :source_key, address = :address, "
    "language = :language, copy_of = :copy_of WHERE key = :key"
)


def fill(connection: Connection) -> None:
    story, originals = None, deque[AnyRow](maxlen=_ORIGINALS_TRIED)
    wordings: dict[int, Wording] = {}

    def wording(row: AnyRow) -> Wording:
        if row.key not in wordings:
            wordings[row.key] = Wording.of(Content(row.title, row.text))
        return wordings[row.key]

    for rows in _by_story(connection):
        values = []
        for row in rows:
            if row.story != story:
                story = row.story
                originals.clear()
            # Only a former copy can be one now, so nothing that was shown is hidden by the upgrade.
            tried = originals if row.relation == "copy" else ()
            cover = next((each.key for each in tried if covers(wording(each), wording(row))), None)
            if cover is None:
                originals.append(row)
            values.append(_fields_of(row) | {"copy_of": cover})
        connection.execute(_SAVE, values)
        index_words(connection, [(row.key, row.title, row.text) for row in rows])
        wordings.clear()
    for statement in _STATEMENTS:
        connection.execute(text(statement), {"now": time.time()})


def _by_story(connection: Connection) -> Iterator[Sequence[AnyRow]]:
    query = text(
        "SELECT key, story, relation, url, title, text FROM samestory_articles "
        f"WHERE (story, key) > (:story, :key) ORDER BY story, key LIMIT {_ROWS_AT_ONCE}"
    )
    after = {"story": 0, "key": 0}
    while rows := connection.execute(query, after).all():
        yield rows
        after = {"story": rows[-1].story, "key": rows[-1].key}


def _fields_of(row: AnyRow) -> dict[str, object]:
    content, source = Content(row.title, row.text), host_of(row.url) if row.url else None
    return {
        "key": row.key,
        "source": source,
        "source_key": source_key(source),
        "address": lookup_key(address_in(content, row.url)),
        "language": language_of(content.whole),
    }
