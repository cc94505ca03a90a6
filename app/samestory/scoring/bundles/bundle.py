"""A bundle in memory, and reading one from its folder."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile

from pydantic import ValidationError

from samestory.analysis.lexicon import Lexicon
from samestory.analysis.tfidf import Vocabulary
from samestory.encoding.delta import Delta
from samestory.encoding.encoder import EncoderSpec
from samestory.errors import InputError, SetupError
from samestory.scoring.bundles.classifier import Classifier
from samestory.scoring.bundles.manifest import (
    FORMAT_VERSION,
    FastSettings,
    LevelSettings,
    Manifest,
    TaskSettings,
)
from samestory.scoring.bundles.topics import TopicModel
from samestory.tasks import Task
from samestory.text.pipelines import PIPELINES

MANIFEST = "manifest.json"
ENGLISH_MODEL, WORLD_MODEL = "news", "world"
EncoderUse = Task | Literal["paper"]


@dataclass(frozen=True)
class TaskModel:
    """All that one task needs, so that a task can be carried from one bundle to another."""

    settings: TaskSettings
    vocabulary: Vocabulary
    lexicon: Lexicon
    paper: Classifier
    hybrid: Classifier
    fast: Classifier | None = None
    topics: TopicModel | None = None
    delta: Delta | None = None
    story: Classifier | None = None
    development: Classifier | None = None

    @classmethod
    def from_files(cls, settings: TaskSettings, read: Callable[[str], bytes]) -> "TaskModel":
        def classifier(name: str, part: FastSettings | LevelSettings | None) -> Classifier | None:
            return Classifier.from_bytes(read(f"{name}.ubj"), part.classifier) if part else None

        return cls(
            settings,
            Vocabulary.from_bytes(read("vocabulary.npz")),
            Lexicon.from_bytes(read("lexicon.npz"), PIPELINES[settings.pipeline]),
            Classifier.from_bytes(read("paper.ubj"), settings.paper.classifier),
            Classifier.from_bytes(read("hybrid.ubj"), settings.hybrid.classifier),
            classifier("fast", settings.fast),
            TopicModel.from_bytes(read("topics.npz")) if settings.topics else None,
            Delta(read("delta.safetensors")) if settings.fine_tuned else None,
            classifier("story", settings.story),
            classifier("development", settings.development),
        )

    def to_files(self) -> dict[str, bytes]:
        parts: dict[str, Vocabulary | Lexicon | Classifier | TopicModel | Delta | None] = {
            "vocabulary.npz": self.vocabulary,
            "lexicon.npz": self.lexicon,
            "paper.ubj": self.paper,
            "hybrid.ubj": self.hybrid,
            "fast.ubj": self.fast,
            "topics.npz": self.topics,
            "delta.safetensors": self.delta,
            "story.ubj": self.story,
            "development.ubj": self.development,
        }
        return {name: part.to_bytes() for name, part in parts.items() if part}


@dataclass(frozen=True)
class Bundle:
    name: str
    version: str
    encoder: EncoderSpec
    tasks: Mapping[Task, TaskModel]
    format: int = FORMAT_VERSION

    def task(self, task: Task) -> TaskModel:
        if task not in self.tasks:
            raise InputError(
                "task_not_trained", f"the model {self.name!r} was not trained for the {task} task"
            )
        return self.tasks[task]

    def encoder_of(self, task: Task) -> EncoderSpec:
        """The bundle's encoder as fine-tuned for the task, if it was."""
        return self.encoder.with_delta(self.task(task).delta)

    @property
    def encoders(self) -> dict[EncoderUse, EncoderSpec]:
        """`paper` reads the published weights: tuning for headlines costs it accuracy on whole articles."""
        uses: dict[EncoderUse, EncoderSpec] = {task: self.encoder_of(task) for task in self.tasks}
        return uses | {"paper": self.encoder}


@dataclass(frozen=True)
class AutoBundle(Bundle):
    """The English bundle, where `world` reads the other languages."""

    world_version: str = ""


def shipped_models() -> Path:
    """Inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[2]
    in_checkout = package.parents[1] / "models"
    return in_checkout if (in_checkout / ENGLISH_MODEL / MANIFEST).is_file() else package / "shipped"


def find_bundle(name_or_folder: str | Path) -> Path:
    """A bundle's folder, or the name of a shipped one."""
    for folder in (Path(name_or_folder), shipped_models() / name_or_folder):
        if (folder / MANIFEST).is_file():
            return folder
    raise SetupError(
        "bundle_missing", f"{name_or_folder} is neither a folder with a {MANIFEST} nor a shipped model"
    )


def load_bundle(folder: Path) -> Bundle:
    try:
        return _load(folder)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{MANIFEST}: {'.'.join(map(str, first['loc']))}: {first['msg']}"
    except json.JSONDecodeError:
        cause = f"{MANIFEST} is not JSON"
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}"
    except (ValueError, KeyError, BadZipFile) as error:
        cause = str(error).splitlines()[0]
    raise SetupError("bundle_damaged", f"the bundle {folder} is damaged ({cause}); restore or retrain it")


def _load(folder: Path) -> Bundle:
    fields = json.loads((folder / MANIFEST).read_bytes())
    stated = fields.get("format") if isinstance(fields, dict) else None
    if isinstance(stated, int) and stated > FORMAT_VERSION:
        raise SetupError(
            "bundle_too_new",
            f"the bundle {folder} has format {stated}, but this samestory reads up to {FORMAT_VERSION}; "
            "upgrade samestory",
        )
    manifest = Manifest.model_validate(fields)
    if unknown := {settings.pipeline for settings in manifest.tasks.values()} - PIPELINES.keys():
        raise SetupError(
            "bundle_too_new", f"the bundle {folder} needs the text pipeline {min(unknown)}; upgrade samestory"
        )

    def reader(task: Task) -> Callable[[str], bytes]:
        return lambda name: _verified(folder, f"{task}/{name}", manifest)

    tasks = {task: TaskModel.from_files(settings, reader(task)) for task, settings in manifest.tasks.items()}
    return Bundle(folder.absolute().name, version_of(folder), manifest.encoder, tasks, manifest.format)


def version_of(folder: Path) -> str:
    """The manifest holds every file's checksum, so its hash covers the whole bundle."""
    fields = json.loads((folder / MANIFEST).read_bytes())
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()[:16]


def _verified(folder: Path, name: str, manifest: Manifest) -> bytes:
    data = (folder / name).read_bytes()
    if hashlib.sha256(data).hexdigest() != manifest.checksums.get(name):
        raise ValueError(f"{name} does not match its checksum")
    return data
