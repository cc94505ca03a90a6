"""Works out what an older schema did not store. It runs after the last migration, so on today's tables."""

import time
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection, select, text, update

from samestory.collection.db.schema import AnyRow, lookup_key, source_key, suppressed
from samestory.collection.db.words import index_words
from samestory.copies import Wording
from samestory.copies.originals import Originals
from samestory.records.addresses import article_address, host_of
from samestory.scoring.reading import address_in
from samestory.text.content import Content
from samestory.text.language import language_of

_ROWS_AT_ONCE = 500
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
)
# Each story begins as one development, under its own id. A server divides them as it runs.
_ONE_DEVELOPMENT_EACH = (
    """INSERT INTO samestory_developments (collection, id, undivided, size, sources, originals, earliest,
        latest, grown, representative, story, starts, arrived, founder)
    SELECT s.collection, s.id, s.originals > 1, s.size, s.sources, s.originals, s.earliest, s.latest,
        s.grown, s.representative, s.key, a.starts, a.arrived, a.key
    FROM samestory_stories s
    JOIN samestory_articles a ON a.collection = s.collection AND a.id = s.representative
    WHERE s.size > 0 ORDER BY s.key""",
    """UPDATE samestory_articles SET development = (
        SELECT d.key FROM samestory_developments d WHERE d.story = samestory_articles.story)""",
    """UPDATE samestory_changes SET development = story, repeats = nullif((
        SELECT s.representative FROM samestory_stories s
        WHERE s.collection = samestory_changes.collection AND s.id = samestory_changes.story), id)
    WHERE story IS NOT NULL""",
)
_SAVE = text(
    "UPDATE samestory_articles SET source = :source, source_key = :source_key, address = :address, "
    "language = :language, copy_of = :copy_of WHERE key = :key"
)


def backfill(connection: Connection, former_revision: str) -> None:
    if former_revision < "0002":
        _fill_articles(connection)
        for statement in _STATEMENTS:
            connection.execute(text(statement), {"now": time.time()})
    if former_revision < "0003":
        for statement in _ONE_DEVELOPMENT_EACH:
            connection.execute(text(statement))
        for collection, id_ in connection.execute(select(*suppressed.c["collection", "id"])).all():
            own = update(suppressed).where(suppressed.c.collection == collection, suppressed.c.id == id_)
            connection.execute(own.values(address=lookup_key(article_address(id_))))


def _fill_articles(connection: Connection) -> None:
    story, originals = None, Originals()
    for rows in _by_story(connection):
        values = []
        for row in rows:
            if row.story != story:
                story, originals = row.story, Originals()
            wording = Wording.of(Content(row.title, row.text))
            # Only a former copy can be one now, so nothing that was shown is hidden by the upgrade.
            cover = originals.covering(wording) if row.relation == "copy" else None
            if cover is None:
                originals.add(row.key, wording)
            values.append(_fields_of(row) | {"copy_of": cover})
        connection.execute(_SAVE, values)
        index_words(connection, [(row.key, row.title, row.text) for row in rows])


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
