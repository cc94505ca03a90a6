"""The manifest of a bundle: every setting that training chose."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from samestory.encoding.encoder import EncoderSpec
from samestory.tasks import Task

FORMAT_VERSION = 3
Share = Annotated[float, Field(ge=0, le=1)]
Tokens = Annotated[int, Field(ge=3)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class ClassifierSettings(_Part):
    features: list[str]  # in the order of the booster's columns
    linear: dict[Literal["short", "long", "across"], list[float]] = {}  # added to the trees' margin
    scale: float = 1  # calibration: log-odds = scale * margin + offset
    offset: float = 0
    by_kind: dict[str, tuple[float, float]] = {}  # added to those two for pairs that have this feature
    leans: dict[str, dict[str, float]] = {}  # by kind, log-odds added for each unit of a plain similarity


class MethodSettings(_Part):
    max_tokens: Tokens
    long_tokens: Tokens | None = None  # in its place, between two long articles
    weight: Share
    threshold: Share
    classifier: ClassifierSettings


class Band(_Part):
    """The log-odds around the threshold in which the lexical classifier is not trusted."""

    below: float = Field(ge=0)
    above: float = Field(ge=0)


class FastSettings(_Part):
    classifier: ClassifierSettings
    short_length: int  # a pair with fewer terms than this on one side takes the short band
    band: Band
    short_band: Band


class CopyRule(_Part):
    least_containment: Share
    most_swapped_share: Share


class GapRule(_Part):
    """Past `free_days`, log-odds fall by `slope` for each doubling of the gap, up to `most`."""

    free_days: float = Field(gt=0)
    slope: float = Field(ge=0)
    most: float = Field(ge=0)


class Source(_Part):
    name: str
    splits: list[str]  # fitted on `train`, settings chosen on `valid`, `test` only reported
    fingerprint: str
    seed: int
    credit: str | None = None
    licence: str | None = None


class Turn(_Part):
    """A kind of turn that a story may take, such as a denial or an arrest."""

    words: str  # that announce it in a headline, with `_` between two that stand together
    sequels: list[str] = []  # the kinds that are news after it


class LevelSettings(_Part):
    """Of the classifier for stories, or for their developments."""

    classifier: ClassifierSettings
    threshold: float = Field(gt=0, lt=1)  # the least mean probability between two groups that join
    turns: dict[str, Turn] = {}  # for developments
    sources: list[Source] = []


class TaskSettings(_Part):
    pipeline: str = "en.v1"  # what format 1 implies
    fine_tuned: bool = False  # whether the task has a delta to the encoder
    paper: MethodSettings
    hybrid: MethodSettings
    fast: FastSettings | None = None
    copies: CopyRule | None = None
    gap: GapRule | None = None
    story: LevelSettings | None = None  # these two since format 3
    development: LevelSettings | None = None
    topics: list[str] | None = None  # the classes of the task's topic classifier, if it has one
    base_rate: Share  # the share of similar pairs that `hybrid`'s probabilities assume
    metrics: dict[str, Any] = {}
    sources: list[Source] = []


class Manifest(_Part):
    format: int
    encoder: EncoderSpec
    tasks: dict[Task, TaskSettings] = Field(min_length=1)
    checksums: dict[str, str]  # SHA-256 by path in the bundle
