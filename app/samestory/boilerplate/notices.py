"""Finds the news in a text, among a site's credits, plugs and notices."""

import regex

from samestory.boilerplate.credits import is_credit
from samestory.boilerplate.names import OUTLET
from samestory.text.content import Content
from samestory.text.en_v1.boilerplate import story_of
from samestory.text.plain.words import length_of, split_sentences, words_of

_LONGEST_NOTICE = 25  # words
_EDGE = 4  # sentences
_MARKER_REACH = 60  # characters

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
_CLOSING_BRACKET = regex.compile(r"(?r)(?<=[.\n] ?)\([^()]{1,200}\)")
_WRAPPED_LINE = regex.compile(r"(?<=[\p{L},])\n(?=\p{Ll})")


def news_of(text: str) -> list[str]:
    """Its sentences. One that may be news is kept, and so is any notice that these rules do not know."""
    if (closing := _CLOSING_BRACKET.match(text)) and is_credit(closing[0]):  # before initials cut it up
        text = text[: closing.start()]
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
    return is_credit(sentence)
