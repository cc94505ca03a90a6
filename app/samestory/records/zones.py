"""Time zones by the names that feeds use."""

import re
from datetime import tzinfo

from dateutil import tz

# Names that several zones share, such as IST, are left out, except those that RFC 822 and usage settle.
_HOURS = {
    "UTC": 0, "UT": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "MEZ": 1, "WAT": 1,
    "CEST": 2, "MESZ": 2, "EET": 2, "SAST": 2, "CAT": 2, "EEST": 3, "MSK": 3, "EAT": 3, "TRT": 3, "PKT": 5,
    "NPT": 5.75, "WIB": 7, "ICT": 7, "HKT": 8, "SGT": 8, "PHT": 8, "MYT": 8, "AWST": 8, "JST": 9, "KST": 9,
    "ACST": 9.5, "AEST": 10, "ACDT": 10.5, "AEDT": 11, "NZST": 12, "NZDT": 13, "NDT": -2.5, "BRT": -3,
    "ART": -3, "ADT": -3, "NST": -3.5, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7,
    "PDT": -7, "PST": -8, "AKDT": -8, "AKST": -9, "HST": -10,
}  # fmt: skip
_PLACES = {
    "ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles",
}  # fmt: skip
_NAME_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC?) ?(?=[+-]\d)")
_NAME_AFTER_OFFSET = re.compile(r"([+-]\d\d:?\d\d|Z) ?(?:\([^()]*\)|\[[^\[\]]*\]|(?![AP]M)[A-Z]{2,5})$")
_BRACKETED_NAME = re.compile(r"\(([A-Z]{2,5})\)$")


def with_plain_offset(text: str) -> str:
    """An offset says it all. dateutil would read GMT+2 the POSIX way, as two hours west."""
    text = _NAME_AFTER_OFFSET.sub(r"\1", _NAME_BEFORE_OFFSET.sub("", text))
    return _BRACKETED_NAME.sub(r"\1", text)


def zone_of(name: str | None, offset: int | None) -> tzinfo | None:
    """For dateutil's `tzinfos`. Raises ValueError rather than take an unknown zone for UTC."""
    if offset is not None and name in (None, "UTC", "GMT", "Z", "z"):
        return tz.tzoffset(None, offset)
    if name is None:
        return None
    if offset is None and name in _HOURS:
        return tz.tzoffset(None, _HOURS[name] * 3600)
    if offset is None and name in _PLACES and (zone := tz.gettz(_PLACES[name])):
        return zone
    raise ValueError("unknown time zone")
