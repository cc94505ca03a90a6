"""Whether one article says everything that another says. Needs no model, and reads any script."""

from app.scoring.coverage.covering import FURNITURE_TOKENS, covers, may_cover
from app.scoring.coverage.wording import Wording

__all__ = ["FURNITURE_TOKENS", "Wording", "covers", "may_cover"]
