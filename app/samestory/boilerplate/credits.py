"""Knows a byline or a credit: names, and otherwise only the words that credits are made of."""

import regex

from samestory.boilerplate.names import LOWER_CASE_WORD, OUTLET, is_name, tells_an_outcome
from samestory.text.plain.wordlists import AUXILIARIES, CREDITING, IN_CREDITS
from samestory.text.plain.words import length_of, words_of

_LONGEST_CREDIT = 12  # words
_MOST_BARE_NAMES = 6  # words; more may be a headline in capitals
_MOST_PLAIN_WORDS = 1  # after a label; more make it a sentence

_LABELLED = regex.compile(
    r"\W*(?:(?:sources?|credits?|photos?|images?|tags?|author|editor|via|e-?mail|twitter|quelle|foto|bild|autor"
    r"|fuente|fonte|bron|źródło|kaynak|sumber|источник|фото|автор|джерело|المصدر|स्रोत|来源|來源|责任编辑"
    r"|責任編輯|责编|编辑|編輯|作者|出典|写真|提供|출처|사진) ?[:：=]"
    r"|(?:copyright|\(c\)|ⓒ) (?=(?-i:[\p{Lu}\d]))|filed under|(?:originally|first) published"
    r"|mit material|avec (?:l')?afp|con información de|com informações d|na podstawie|по материалам)",
    regex.IGNORECASE,
)
_BYLINE = regex.compile(
    r"(?i:by|von|par|por|di|door|av) \p{Lu}[^.]*(?:\b\p{Lu}\.[^.]+)*|.{0,12}(?:记者|記者|기자)[^。.]{0,20}"
)
_SIGNATURE = regex.compile(r"[(\[（【/][^()\[\]（）【】]{1,40}[)\]）】/][.。]?")
_WORD = regex.compile(r"[\w.-]+@[\w.]+|\w+\.\p{Ll}{2,}\S*|(\p{L}+)")
_COUNT = regex.compile(r"\d (?![ap]m\b|at |by |and |or |to |in |under |staff)\p{Ll}")  # no date or station
_SPEAKS_OF_ITSELF = regex.compile(r"\b[Tt]his (?:story|article|report|post|content)\b")


def is_credit(sentence: str) -> bool:
    if label := _LABELLED.match(sentence):
        rest = sentence[label.end() :]
        plain = [word for word in LOWER_CASE_WORD.findall(rest) if not _is_credits_word(word)]
        return len(plain) <= _MOST_PLAIN_WORDS and length_of(words_of(rest)) <= _LONGEST_CREDIT
    if _SIGNATURE.fullmatch(sentence) and is_name(sentence):
        return True
    words = [word for word in _WORD.findall(sentence) if word]
    names = [word for word in words if not _is_credits_word(word.lower())]
    if _BYLINE.fullmatch(sentence):
        return not LOWER_CASE_WORD.search(" ".join(names))
    if not all(name[0].isupper() for name in names) or tells_an_outcome(" ".join(names)):
        return False
    if _COUNT.search(sentence):
        return False
    if sentence.isupper() and len(names) > _MOST_PLAIN_WORDS + 1:  # nothing shows which words are names
        return False
    lowered = " ".join(words).lower()
    has_outlet = OUTLET.search(sentence) and (names or "." in sentence[:-1]) and "the report " not in lowered
    if has_outlet or _SPEAKS_OF_ITSELF.search(sentence) or "@" in sentence:
        return len(names) <= (_LONGEST_CREDIT if LOWER_CASE_WORD.search(sentence) else _MOST_BARE_NAMES)
    return AUXILIARIES.isdisjoint(words) and not CREDITING.isdisjoint(map(str.lower, _opening(words)))


def _opening(words: list[str]) -> list[str]:
    return words[:3] if words and words[0].lower() in IN_CREDITS else words[:1]


def _is_credits_word(word: str) -> bool:
    return word in IN_CREDITS or word in CREDITING or word in AUXILIARIES
