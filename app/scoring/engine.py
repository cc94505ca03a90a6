"""The loaded bundles with their encoders and cache: all that a process needs to score."""

from pathlib import Path

from app.cpus import usable_cpus
from app.encoding.backends import open_encoder
from app.encoding.batcher import Batcher
from app.encoding.cache import Cache, CachedEmbedder
from app.encoding.encoder import Encoder, EncoderSpec
from app.errors import NotFoundError, SetupError, UnavailableError
from app.scoring.bundle import DEFAULT_MODEL, MANIFEST, Bundle, load_bundle, shipped_models
from app.scoring.scorer import Scorer
from app.scoring.verdicts import Question, analyse_pair, verdicts
from app.settings import Settings

_WARM_UP = ("A ferry ran aground off Kirkwall on Monday.", "Crews refloat the Kirkwall ferry after 6 hours.")


class Engine:
    def __init__(self, bundles: list[Bundle], encoders: dict[EncoderSpec, Encoder], cache_bytes: int) -> None:
        cache = Cache(cache_bytes)
        self.batchers = {spec: Batcher(encoder) for spec, encoder in encoders.items()}
        embedders = {spec: CachedEmbedder(batcher, cache) for spec, batcher in self.batchers.items()}
        self.scorers = {bundle.name: Scorer(bundle, embedders[bundle.encoder], cache) for bundle in bundles}

    @classmethod
    def from_settings(cls, settings: Settings) -> "Engine":
        """Loads and warms everything. Raises SetupError."""
        bundles = load_bundles(settings.models)
        threads = settings.threads or max(1, usable_cpus() // settings.workers)
        encoders = {
            spec: open_encoder(spec, settings.device, settings.half_precision, threads)
            for spec in dict.fromkeys(bundle.encoder for bundle in bundles)
        }
        engine = cls(bundles, encoders, settings.cache_bytes)
        for scorer in engine.scorers.values():
            _warm_up(scorer)
        return engine

    def scorer(self, name: str = DEFAULT_MODEL) -> Scorer:
        if name not in self.scorers:
            raise NotFoundError("unknown_model", f"no such model; loaded: {', '.join(self.scorers)}")
        return self.scorers[name]

    def encoders_work(self) -> bool:
        """An encoder whose last batch failed gets another try, or no traffic would ever clear it."""
        try:
            for spec, batcher in self.batchers.items():
                if not batcher.last_batch_worked:
                    batcher.embed(_WARM_UP[:1], spec.max_tokens)
        except UnavailableError:
            return False
        return True

    def close(self) -> None:
        for batcher in self.batchers.values():
            batcher.close()


def load_bundles(models: Path | None) -> list[Bundle]:
    """The shipped bundles and those in `models`, which replace shipped ones of the same name."""
    folders = _bundle_folders(shipped_models()) | (_bundle_folders(models) if models else {})
    return [load_bundle(folder) for folder in folders.values()]


def _bundle_folders(models: Path) -> dict[str, Path]:
    if not models.is_dir():
        raise SetupError("models_missing", f"the models folder {models} does not exist")
    if (models / MANIFEST).is_file():
        return {models.absolute().name: models}
    # A folder with a task in it and no manifest is a damaged bundle, not something to pass over.
    return {
        folder.name: folder
        for folder in sorted(models.iterdir())
        if not folder.name.startswith(".")
        and any((folder / part).exists() for part in (MANIFEST, "granular", "abstract"))
    }


def _warm_up(scorer: Scorer) -> None:
    for task, model in scorer.bundle.tasks.items():
        questions = [Question(task, "hybrid"), Question(task, "paper")]
        try:
            for question in questions + [Question(task, "fast")] * bool(model.fast):
                verdicts(scorer, [analyse_pair(scorer, task, *_WARM_UP)], question)
        except (KeyError, ValueError) as error:
            raise SetupError(
                "bundle_damaged",
                f"the bundle {scorer.bundle.name} does not fit this samestory or its encoder "
                f"({str(error).splitlines()[0]}); upgrade samestory or retrain it",
            ) from error
