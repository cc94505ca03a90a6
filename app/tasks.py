"""The two questions that samestory answers, and the methods that answer them."""

from typing import Literal

Task = Literal["granular", "abstract"]
Method = Literal["hybrid", "fast", "paper"]
TASKS: tuple[Task, ...] = ("granular", "abstract")
