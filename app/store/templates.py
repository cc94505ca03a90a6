"""The templates that a collection has learned. Each article's row keeps the keys of its own."""

import numpy as np

from app.scoring.coverage import Wording
from app.scoring.outline import without_passages
from app.store.schema import AnyRow
from app.text.content import Content

_KEY = np.dtype(">u8")


def packed(templates: frozenset[int]) -> bytes | None:
    return np.array(sorted(templates), _KEY).tobytes() if templates else None


def templates_of(row: AnyRow) -> frozenset[int]:
    return frozenset(np.frombuffer(row.templates, _KEY).tolist() if row.templates else ())


def wording_of(row: AnyRow) -> Wording:
    """From `title`, `text` and `templates`, without a model."""
    content = Content(row.title, row.text)
    return Wording.of(content, without_passages(content, templates_of(row)))
