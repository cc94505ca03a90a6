"""Static word vectors, from a word2vec or GloVe file or from a spaCy model."""

import gzip
import importlib.util
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from samestory_training.study.settings import ModelUnavailableError

_WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


@dataclass(frozen=True)
class WordVectors:
    matrix: NDArray[np.float32]
    row_of: Callable[[str], int]  # -1 for an unknown word

    @classmethod
    def load(cls, source: str) -> "WordVectors":
        """`source` is a file, a spaCy model's folder or an installed spaCy model's name."""
        path = Path(source)
        if path.is_file():
            return cls._from_file(path)
        if path.is_dir() or (source.isidentifier() and importlib.util.find_spec(source)):
            return cls._from_spacy(source)
        raise ModelUnavailableError(
            f"`{source}` is neither a word2vec or GloVe file nor an installed spaCy model "
            "(`python -m spacy download en_core_web_md` installs one)"
        )

    @classmethod
    def _from_file(cls, path: Path) -> "WordVectors":
        from gensim.models import KeyedVectors

        try:
            with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
                first_line = file.readline(100_000).split()
            if len(first_line) < 2:
                raise ValueError("no numbers on the first line")
            # word2vec starts with the number of words and of dimensions; GloVe has no header.
            has_header = len(first_line) == 2 and all(map(bytes.isdigit, first_line))
            vectors = KeyedVectors.load_word2vec_format(
                str(path.resolve()),
                binary=".bin" in path.suffixes,
                no_header=not has_header,
                unicode_errors="replace",
            )
        except (OSError, EOFError, ValueError, TypeError) as error:
            raise ModelUnavailableError(
                f"`{path}` is not a word2vec or GloVe file (a binary one must be named .bin or .bin.gz)"
            ) from error
        return cls(vectors.vectors, lambda word: vectors.key_to_index.get(word, -1))

    @classmethod
    def _from_spacy(cls, source: str) -> "WordVectors":
        import spacy

        try:
            vectors = spacy.load(source).vocab.vectors
        except (OSError, ValueError, AttributeError) as error:
            raise ModelUnavailableError(f"`{source}` is not a spaCy model that this spaCy reads") from error
        if not vectors.n_keys or vectors.mode != "default":
            raise ModelUnavailableError(f"the spaCy model `{source}` has no table of word vectors")
        return cls(np.asarray(vectors.data), lambda word: int(vectors.find(key=word)))

    def known(self, words: Iterable[str]) -> list[tuple[str, int]]:
        """Each word that has a vector, as written or in lower case, and its row."""
        found = []
        for word in words:
            if (row := self.row_of(word)) >= 0 or (row := self.row_of(word.lower())) >= 0:
                found.append((word, row))
        return found
