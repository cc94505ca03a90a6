"""Whether one article says everything that another says. Needs no model, and reads any script."""

from app.scoring.coverage.covering import covers
from app.scoring.coverage.wording import Wording

__all__ = ["Wording", "covers"]
