"""The two questions that samestory answers, and the methods that answer them."""

from typing import Literal

Task = Literal["granular", "abstract"]
Method = Literal["hybrid", "fast", "paper"]
TASKS: tuple[Task, ...] = ("granular", "abstract")
AUTO_MODEL = "auto"  # `news` for English, and `world` for the rest
