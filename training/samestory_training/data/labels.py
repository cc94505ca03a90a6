"""Labels and split names as people type them."""

import json
import re
import unicodedata

from samestory.errors import InputError
from samestory.files.formats.cells import cell_text
from samestory.records.names import column_key
from samestory_training.data.dataset import Split

_YES = ("true", "yes", "y", "t", "same", "similar", "duplicate", "match", "positive", "copy")
_NO = ("false", "no", "n", "f", "different", "dissimilar", "not same", "not similar", "not duplicate",
       "non-duplicate", "no match", "negative")  # fmt: skip
_VERDICTS = {column_key(word): word in _YES for word in _YES + _NO}
_ZERO_OR_ONE = re.compile(r"\+?0*([01])([.,]0*)?([eE][+-]?0+)?")
_SPLITS: dict[str, Split] = {
    "train": "train", "training": "train", "valid": "valid", "validation": "valid", "val": "valid",
    "dev": "valid", "test": "test", "testing": "test",
}  # fmt: skip
_WHOLE_NUMBER = re.compile(r"(\d+)\.0+")


def read_verdict(value: object) -> bool:
    text = unicodedata.normalize("NFKC", str(value)).strip()
    if number := _ZERO_OR_ONE.fullmatch(text):
        return number[1] == "1"
    # A question mark is doubt, not punctuation.
    if "?" not in text and (verdict := _VERDICTS.get(column_key(text))) is not None:
        return verdict
    raise InputError("unknown_label", f"the label {_shown(value)} is not 1/0, yes/no or true/false")


def read_split(value: object) -> Split:
    if value is None:
        raise InputError("unknown_split", "the split is blank, while other rows have one")
    if split := _SPLITS.get(str(value).strip().lower()):
        return split
    raise InputError("unknown_split", f"the split {_shown(value)} is not train, valid or test")


def read_name(value: object, role: str) -> str:
    """An event, a topic or an id. 7, "7" and "7.0" are one name."""
    text = cell_text(value)
    if not isinstance(text, str):
        raise InputError("unknown_label", f"the {role} {_shown(value)} is not a name or a number")
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(text)) else " ".join(text.split())


def spelling_key(name: str) -> str:
    """What `Sports`, `sports` and `sports.` have in common."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)[:40]
