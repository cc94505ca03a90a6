"""An encoder's files: in a folder, in the Hugging Face cache, or else downloaded into it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from samestory.encoding.encoder import Weights
from samestory.errors import SetupError


def fetch(weights: Weights, filename: str) -> Path:
    if Path(weights.repository).is_absolute():
        if not (path := Path(weights.repository, filename)).is_file():
            raise SetupError("encoder_unavailable", f"the encoder's file {path} does not exist")
        return path
    try:
        cached = try_to_load_from_cache(weights.repository, filename, revision=weights.revision)
        if isinstance(cached, str):
            return Path(cached)
        return Path(hf_hub_download(weights.repository, filename, revision=weights.revision))
    except Exception as error:  # the hub passes on whatever its HTTP client raises
        raise SetupError(
            "encoder_unavailable",
            f"the encoder {weights.repository} is not cached and could not be downloaded "
            f"({type(error).__name__}); run `samestory download` with access to huggingface.co, "
            "or point HF_HOME at a writable copy of a cache that has it",
        ) from error


@contextmanager
def reading(weights: Weights, filename: str) -> Iterator[Path]:
    """Gives the file's path, and blames the file for what goes wrong with it."""
    path = fetch(weights, filename)
    try:
        yield path
    except (SetupError, MemoryError):
        raise
    except Exception as error:  # the libraries that read these files have no base class for their errors
        # The cache holds links, to a file that other snapshots and models may share and would bring back.
        is_own = Path(weights.repository).is_absolute()
        advice = f"restore {path}" if is_own else f"delete {path.resolve()} and run `samestory download`"
        raise SetupError("encoder_damaged", f"the encoder's {filename} is damaged; {advice}") from error
