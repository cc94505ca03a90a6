"""Whether there is enough labelled data to train on."""

from collections import Counter
from collections.abc import Sequence

from samestory.errors import InputError
from samestory.tasks import Task
from samestory_training.data.dataset import Dataset, Split

FEWEST_PER_CLASS: dict[Split, int] = {"train": 5, "valid": 2, "test": 1}
_SUBJECTS: dict[Task, str] = {"granular": "event", "abstract": "topic"}


def require_trainable(datasets: Sequence[Dataset], task: Task) -> None:
    """Raises InputError unless the data sets together have both classes in `train` and `valid`."""
    subject, names = _SUBJECTS[task], ", ".join(dataset.name for dataset in datasets)
    counts = Counter((pair.split, pair.label) for dataset in datasets for pair in dataset.pairs.get(task, ()))
    labels = {label for _, label in counts}
    if not labels:
        raise InputError("too_few_pairs", f"{names}: there are no pairs labelled by {subject}")
    if len(labels) == 1:
        kind = f"the same {subject}" if True in labels else f"different {subject}s"
        raise InputError(
            "one_class", f"{names}: all {counts.total():,} pairs have {kind}; training needs both kinds"
        )
    splits: tuple[Split, ...] = ("train", "valid")
    for split in splits:
        same, different = counts[split, True], counts[split, False]
        if min(same, different) < FEWEST_PER_CLASS[split]:
            raise InputError(
                "too_few_pairs",
                f"{names}: too few pairs; the {split} split has {same:,} with the same {subject} and "
                f"{different:,} with different {subject}s, and needs {FEWEST_PER_CLASS[split]} of each",
            )
