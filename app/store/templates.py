"""The templates that a collection has learned. Each article's row keeps the keys of its own."""

from collections.abc import Mapping

import numpy as np
from sqlalchemy import Connection, bindparam, select, update

from app.scoring.coverage import Wording
from app.scoring.outline import without_passages
from app.scoring.reading import Reading
from app.store.schema import AnyRow, articles, source_key
from app.stories.templates import as_witnessed
from app.text.content import Content

_KEY = np.dtype(">u8")
_LATEST_ASKED = 4
_LATEST_OF_SOURCE = (
    select(articles.c.key)
    .where(articles.c.collection == bindparam("collection"), articles.c.source_key == bindparam("source"))
    .order_by(articles.c.key.desc())
    .limit(_LATEST_ASKED)
)


def packed(templates: frozenset[int]) -> bytes | None:
    return np.array(sorted(templates), _KEY).tobytes() or None


def templates_of(row: AnyRow) -> frozenset[int]:
    return frozenset(np.frombuffer(row.templates or b"", _KEY).tolist())


def wording_of(row: AnyRow) -> Wording:
    """From `title`, `text` and `templates`, without a model."""
    content = Content(row.title, row.text)
    return Wording.of(content, without_passages(content, templates_of(row)))


def latest_of_source(connection: Connection, collection: int, source: str | None) -> list[int]:
    """The index finds a template that outweighs the news. These show one that only dilutes it."""
    if source is None:
        return []
    return list(
        connection.scalars(_LATEST_OF_SOURCE, {"collection": collection, "source": source_key(source)})
    )


def teach(connection: Connection, arrived: Reading, witnesses: Mapping[int, Reading]) -> None:
    """The first articles to carry a template were stored before anything showed it to be one."""
    for key, witness in witnesses.items():
        if (arrived.templates - witness.templates).isdisjoint(witness.outline.passages):
            continue
        taught = as_witnessed(witness, [arrived, *witnesses.values()])
        if taught.templates != witness.templates:
            connection.execute(
                update(articles).where(articles.c.key == key), {"templates": packed(taught.templates)}
            )
