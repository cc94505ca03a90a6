"""Knows what a site sends in place of an article: a bot check, an error page, a note that it is withheld."""

import re

from samestory.boilerplate.names import is_source
from samestory.text.content import Content

_LONGEST_PAGE = 1000  # characters
_LONGEST_TITLE = 120
_SITE = r"(?-i:[A-Z]\w*(?: [A-Z]\w*){0,2}|\S+\.\w+)"

# The whole of a title, but for a site's name before or after it.
_TITLE = re.compile(
    rf"(?:{_SITE} [-–|] )?\W*(?:error |[45]\d\d\W+)*(?:"
    r"(?:just a|one) (?:moment|second|more step)(?:\W+please)?|please (?:wait|stand by)|attention required"
    r"|access (?:to this page has been )?(?:denied|blocked|restricted)|are you (?:a )?(?:robot|human)"
    r"|(?:security|robot|bot|human|browser) (?:check(?:point)?|verification|challenge)|captcha|ddos-guard"
    r"|pardon our interruption|before you continue(?: to \w+)?|too many requests|request (?:rejected|blocked)"
    r"|(?:page|article|content|video|service) (?:is )?(?:not found|not available|unavailable|removed)"
    r"|forbidden|unavailable (?:for|due to) legal reasons|(?:site )?(?:under|down for) maintenance|removed"
    r"|deleted|no title|redirecting|something went wrong|(?:subscribe|(?:sign|log) in) to (?:read|continue)"
    r"(?: reading)?"
    r"|(?:nur )?einen moment(?:\W+bitte)?|zugriff verweigert|seite nicht gefunden|un instant|accès refusé"
    r"|page (?:introuvable|non trouvée)|u[nm] momento(?:\W+por favor)?|acceso denegado|página no encontrada"
    r"|acesso negado|página não encontrada|ci siamo quasi|accesso negato|pagina non trovata|even geduld"
    r"|cierpliwości|odmowa dostępu|nie znaleziono strony|bir dakika lütfen|sayfa bulunamadı"
    r"|один момент|доступ (?:запрещ[её]н|ограничен)|страница не найдена|вы не робот|проверка браузера"
    r"|لحظة|الصفحة غير موجودة|请稍候|請稍候|安全验证|页面不存在|しばらくお待ちください|ページが見つかりません"
    rf"|잠시만 기다리십시오)\W*(?: [-–|] {_SITE})?",
    re.IGNORECASE,
)
# A sentence in which the page speaks of itself, or of its visitor's browser.
_NOTICE = re.compile(
    r"\W*(?:(?:we(?: are|'re|’re) )?sorry\W+(?:but )?|unfortunately\W+|please )?(?:"
    r"(?:this|the requested) (?:item|content|page|article|story|video|feed|post|(?:web)?site)\b.{0,30}?"
    r"\b(?:(?:not|isn.t|no longer) (?:\w+ )?(?:available|accessible|exists?)|unavailable|has expired"
    r"|(?:cannot|can.t|could not) be (?:shown|displayed|found|viewed|loaded)"
    r"|(?:been|was) (?:removed|deleted|withdrawn)"
    r"|(?:for|to) subscribers)|(?:content |video )?(?:is )?(?:not |un)available in your"
    r"|(?:we are |we.re )?(?:check|verify|confirm)\w* (?:that |if )?(?:your browser|you(?: are|.re) (?:a )?"
    r"(?:human|not a)|the site connection)|(?:you need to )?enable (?:javascript|js|cookies)"
    r"|we can(?:not|.t) (?:show|find) (?:you )?th(?:is|at) (?:page|story|article|content|video)"
    r"|(?:hold on|wait) while we (?:check|verify)"
    r"|your browser is (?:not supported|unsupported|out of date|outdated)|you have been blocked"
    r"|diese[rs]? (?:inhalt|artikel|seite|video)\b.{0,40}nicht (?:mehr )?verfügbar"
    r"|ce(?:t|tte)? (?:contenu|article|page|vidéo) n.est (?:pas|plus) disponible"
    r"|est[ea] (?:contenido|artículo|página|conteúdo) (?:ya |já )?(?:no|não) está dispon"
    r"|quest[oa] (?:contenuto|articolo|pagina) non è (?:più )?disponibile"
    r"|(?:ta treść|ten materiał|ta strona) (?:jest niedostępn|nie jest dostępn)"
    r"|(?:этот|данный) (?:материал|контент) недоступен|[该此]内容已被?.{0,4}删除)",
    re.IGNORECASE,
)


def is_placeholder(content: Content, source: str | None) -> bool:
    """A real headline over such a notice is none: it still names its event."""
    title, text = content.title, content.text
    if len(title) > _LONGEST_TITLE or len(text) > _LONGEST_PAGE:
        return False
    if _TITLE.fullmatch(title or text) or _NOTICE.match(title or text):
        return True
    if text and not _NOTICE.match(text):
        return False
    return is_source(title, source) or (bool(text) and title.count(" ") < 2)
