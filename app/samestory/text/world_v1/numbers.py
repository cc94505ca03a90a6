"""Numbers in any digits and with any separators, written one way."""

import re
import unicodedata

_HAN_DIGITS = dict(zip("〇零一二两兩三四五六七八九", (0, 0, 1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_HAN_UNITS = {"十": 10, "百": 100, "千": 1000}
# Only before a word that counts something: the same characters begin many names. A lone 一 is "a".
HAN_NUMBER = re.compile(
    "((?<![周週期])(?!一[^十百千])[〇零一二两兩三四五六七八九十百千]{1,8})"
    "(?=[人名位个個起辆輛台件例死伤傷岁歳歲年月日天号號小時时分次场場家架艘条枚届万萬亿億])"
)
_SEPARATORS = str.maketrans("．٫٬", "..,")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?P<mark>[., ])\d{3}(?:(?P=mark)\d{3})*(?!\d)")


def number_of(token: str) -> str:
    """1,200 and 1.200 are both 1200; 5,10 and 5.1 are both 5.1."""
    number = "".join(str(unicodedata.decimal(each, each)) for each in token.translate(_SEPARATORS))
    if grouped := _GROUPED.match(number):
        number = grouped[0].replace(grouped["mark"], "") + number[grouped.end() :]
    number = number.replace(",", ".")
    return (number.rstrip("0").rstrip(".") or "0") if number.count(".") == 1 else number


def han_number_of(token: str) -> str | None:
    if token == "一" or not all(each in _HAN_DIGITS or each in _HAN_UNITS for each in token):
        return None
    total = digits = 0
    for each in token:
        if each in _HAN_UNITS:
            total, digits = total + (digits or 1) * _HAN_UNITS[each], 0
        else:
            digits = 10 * digits + _HAN_DIGITS[each]
    return str(total + digits)
