"""Finds the news in a text, among a site's credits, plugs and notices."""

import regex

from app.scoring.coverage.furniture import BRACKETED_END, LOWER_CASE_WORD, OUTLET, is_name
from app.scoring.coverage.words import length_of, split_sentences, words_of
from app.text.content import Content
from app.text.en_v1.boilerplate import story_of

_LONGEST_NOTICE = 25  # words
_LONGEST_CREDIT = 12
_EDGE = 4  # sentences
_MOST_PLAIN_WORDS = 1  # in what follows a credit's first words; more make it a sentence
_MARKER_REACH = 60  # characters

_CREDIT = regex.compile(
    r"\W*(?:(?:sources?|credits?|photos?|images?|tags?|author|editor|via|e-?mail|twitter|quelle|foto|bild|autor"
    r"|fuente|fonte|bron|źródło|kaynak|sumber|источник|фото|автор|джерело|المصدر|स्रोत|来源|來源|责任编辑"
    r"|責任編輯|责编|编辑|編輯|作者|出典|写真|提供|출처|사진) ?[:：=]"
    r"|(?:copyright|\(c\)|ⓒ) (?=(?-i:[\p{Lu}\d]))"
    r"|(?:additional \w+|(?:re)?published|reprinted|syndicated|written|edited|distributed|posted|provided)"
    r"(?: here)? (?:by|courtesy of|with permission|under licen[cs]e)"
    r"|(?:originally|first) (?:published|appeared) (?:in|on|at|by)|filed under"
    r"|mit material|avec (?:l')?afp|con información de|com informações d)",
    regex.IGNORECASE,
)
_CREDIT_WORDS = regex.compile(r"\b(?:under|licen[cs]e|staff|with|permission|from|desk)\b")
_BYLINE = regex.compile(
    r"(?i:by|von|par|por|di|door|av) \p{Lu}[^.]*(?:\b\p{Lu}\.[^.]+)*|.{0,12}(?:记者|記者|기자)[^。.]{0,20}"
)
_PLUG = regex.compile(
    r"^\W*(?:this (?:story|article|report|post) (?:was |is )?(?:\w+ )?"
    r"(?:(?:re)?published|appeared|syndicated)"
    r"|(?:read|find|see|get) (?:more|the (?:full|original|rest|latest))\b"
    r"|for (?:more|the latest) (?:news|stories)"
    r"|(?:have|got) a (?:news )?(?:tip|story)|(?:subscribe|download|join|support) (?:to )?our\b"
    r"|lesen sie auch|mehr zum thema|(?:à )?lire aussi|lee también|leia também|leggi anche|читайте также"
    r"|اقرأ أيضا|原标题)"
    r"|©|alle rechte vorbehalten|tous droits réservés|derechos reservados|direitos reservados"
    r"|riproduzione riservata|alle rechten voorbehouden|все права защищены|جميع الحقوق|版权所有|版權所有"
    r"|未经.{0,8}(?:授权|许可).{0,8}转载|無断(?:転載|複製)|무단 ?전재|扫码关注"
    r"|\b(?:abonnieren sie|jetzt abonnieren|folgen sie uns|abonnez-vous|inscrivez-vous|suivez-nous|suscríbete"
    r"|suscríbase|síguenos|assine (?:a|o|já)|siga-nos|iscriviti|abbonati a|seguici|подписывайтесь|подпишитесь"
    r"|تابعونا)\b|\b(?:unser\w*|notre|nuestr[oa]|noss[oa]|nostra|onze) (?:\w+ ){0,2}"
    r"(?:newsletter|boletín|nieuwsbrief)",
    regex.IGNORECASE,
)
_INVITATION = regex.compile(r"\W*(?:Subscribe|Follow|Download|Visit|Support|Share|Like|Join|Get|Thanks?) ")
_READ_ON = regex.compile(
    r"\W*\b(?:weiterlesen|mehr lesen|lire la suite|leer más|seguir leyendo|leia mais|continua a leggere"
    r"|lees meer|читать далее|подробнее|اقرأ المزيد|full story|続きを読む|阅读全文)\W*$",
    regex.IGNORECASE,
)
_WRAPPED_LINE = regex.compile(r"(?<=[\p{L},])\n(?=\p{Ll})")


def news_of(text: str) -> list[str]:
    """Its sentences. One that may be news is kept, and so is any notice that these rules do not know."""
    text = text[:-_MARKER_REACH] + _READ_ON.sub("…", text[-_MARKER_REACH:])
    # Given a title, the English rules may find a whole paragraph to be notices.
    paragraphs = (story_of(Content("title", line)) for line in _WRAPPED_LINE.sub(" ", text).split("\n"))
    sentences = [each for paragraph in paragraphs for each in split_sentences(" ".join(paragraph.sentences))]
    edges = {*range(_EDGE), *range(len(sentences) - _EDGE, len(sentences))}
    return [each for place, each in enumerate(sentences) if place not in edges or not _is_notice(each)]


def _is_notice(sentence: str) -> bool:
    if len(sentence) > 10 * _LONGEST_NOTICE:
        return False
    if _PLUG.search(sentence) or (_INVITATION.match(sentence) and OUTLET.search(sentence)):
        return length_of(words_of(sentence)) <= _LONGEST_NOTICE
    if credit := _CREDIT.match(sentence):
        rest = _CREDIT_WORDS.sub("", sentence[credit.end() :])
        return (
            len(LOWER_CASE_WORD.findall(rest)) <= _MOST_PLAIN_WORDS
            and length_of(words_of(rest)) <= _LONGEST_CREDIT
        )
    if _BYLINE.fullmatch(sentence):
        return not LOWER_CASE_WORD.search(sentence)
    signature = BRACKETED_END.fullmatch(sentence.rstrip(".。"))
    return signature is not None and is_name(signature[0])
