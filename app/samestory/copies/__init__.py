"""Whether one article says everything that another says. Needs no model, and reads any script."""

from samestory.copies.covering import FURNITURE_TOKENS, covers, may_cover
from samestory.copies.wording import Wording

__all__ = ["FURNITURE_TOKENS", "Wording", "covers", "may_cover"]
