"""What is said of a value that an article can do without, and that could not be used."""

from typing import Literal

MAX_SOURCE_CHARS = 256
MAX_METADATA_BYTES = 16 * 1024

RecordWarning = Literal["bad_date", "bad_source", "bad_language", "bad_metadata"]
RECORD_WARNINGS: dict[RecordWarning, str] = {
    "bad_date": "the publication date is unreadable or implausible, and was ignored",
    "bad_source": f"`source` is not a name of up to {MAX_SOURCE_CHARS} characters, and was ignored",
    "bad_language": "`language` names no language with an ISO 639-1 code, and was ignored",
    "bad_metadata": f"`metadata` is not a JSON object of up to {MAX_METADATA_BYTES // 1024} KiB, "
    "and was ignored",
}
