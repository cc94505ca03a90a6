"""From articles to a folder of sheets and their key."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from samestory.errors import InputError
from samestory.progress import say
from samestory_training.corpus.gathering.archive import ARTICLES_FILE
from samestory_training.corpus.periods import split_by_time
from samestory_training.corpus.proxy import proxy_vectors
from samestory_training.corpus.selection import BINS, Candidate, Cutoffs, select_pairs
from samestory_training.data.columns import Columns, Table
from samestory_training.data.dataset import Document
from samestory_training.data.documents import DocumentReader
from samestory_training.study.scorers.word_vectors import WordVectors


def read_articles(path: Path, columns: Columns) -> list[Document]:
    """`path` is the folder of `collect`, or any file of dated articles."""
    return DocumentReader(Table(path / ARTICLES_FILE if path.is_dir() else path, columns)).articles()


def propose_pairs(
    articles: Sequence[Document], vectors: WordVectors, count: int, cutoffs: Cutoffs, seed: int
) -> list[Candidate]:
    documents = split_by_time(articles)
    proxies = proxy_vectors([document.whole for document in documents], vectors)
    if unknown := int((~proxies.any(axis=1)).sum()):
        say(f"{unknown:,} articles have no keyword with a word vector and are left out")
    candidates = select_pairs(documents, proxies, count, cutoffs, seed)
    if not candidates:
        raise InputError("too_few_articles", f"no pair could be made from {len(documents):,} articles")
    if len(candidates) < count:
        say(f"only {len(candidates):,} of {count:,} pairs were found; collect more, or move the cut-offs")
    return candidates


def summary_of(candidates: Sequence[Candidate]) -> str:
    """Pairs by bin, for each split and for each topic of the first article."""
    lines = [f"{'':<24}" + "".join(f"{name:>10}" for name in BINS)]
    for counts in (
        Counter((str(each.a.split), each.bin) for each in candidates),
        Counter((f"topic {each.topic}", each.bin) for each in candidates),
    ):
        for group in dict.fromkeys(group for group, _ in counts):
            lines.append(f"{group:<24}" + "".join(f"{counts[group, name]:>10,}" for name in BINS))
    return "\n".join(lines)
