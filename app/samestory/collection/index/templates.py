"""The templates that a collection has learned. Each article's row keeps the keys of its own."""

import numpy as np
from sqlalchemy import Connection, bindparam, select

from samestory.boilerplate.outline import without_passages
from samestory.collection.db.schema import AnyRow, articles
from samestory.copies import Wording
from samestory.text.content import Content

_TEXT = select(*articles.c["title", "text", "templates", "source"]).where(articles.c.key == bindparam("key"))
_KEY = np.dtype(">u8")


def packed(templates: frozenset[int]) -> bytes | None:
    return np.array(sorted(templates), _KEY).tobytes() if templates else None


def templates_of(row: AnyRow) -> frozenset[int]:
    return frozenset(np.frombuffer(row.templates, _KEY).tolist() if row.templates else ())


def stored_wording(connection: Connection, key: int) -> Wording:
    """Of its whole text, without a model."""
    row = connection.execute(_TEXT, {"key": key}).one()
    content = Content(row.title, row.text)
    return Wording.of(content, without_passages(content, templates_of(row)), row.source)
