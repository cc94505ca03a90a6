"""The few words that coverage knows. A language that is missing here gets fewer copies."""

import regex


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that turn a statement round, or take back its certainty. One too many only costs a copy.
REVERSALS = _words("""
    not no never nor neither none nothing nobody without cannot non un unlikely unable hardly nearly almost
    deny denies denied denial false falsely fake hoax untrue wrongly rumor rumors myth debunked retracted
    fail fails failed refuse refuses refused reject rejects rejected dismisses dismissed cancels canceled
    if unless whether may might could
    nicht kein keine keinen keiner keinem nie niemals ohne dementiert falsch niet geen nooit zonder
    ne pas jamais aucun aucune sans dément faux ni nunca sin niega desmiente falso não nem sem nega
    mai senza smentisce nu fără inte ej ikke ingen aldrig aldri ekki ei eivät ilman pole nem sem nincs
    nie bez není nije nisu nuk nav nėra değil yok tidak tak bukan belum tanpa hindi không chưa si hakuna
    не нет ни без ні немає няма није δεν μην όχι χωρίς לא אין בלי ללא չի არ ვერ
    لا لم لن ليس غير بدون ينفي تنفي نفى نه نیست نشد نمی نہیں نہ بغیر
    नहीं न बिना नाही छैन না নয় নি নেই ਨਹੀਂ નથી இல்லை లేదు కాదు ಇಲ್ಲ ഇല്ല 안 못 않다 않는다 않았다 없다 아니다
    不 没 沒 未 无 無 非 否 拒 假 谣 謠 ず
    """)
# In scripts without spaces these are several characters, and so several words here.
SPELT_REVERSALS = ("な い", "な か っ", "ま せ ん", "ไ ม่", "ບໍ່", "មិ ន")

# One desk writes these and the next leaves them out.
OPTIONAL = _words("the a an that has have mr mrs ms")
SYNONYMS = {"&": "and", "percent": "%", "pct": "%", "says": "said", "versus": "v", "vs": "v"}
RELATIVE_DAYS = _words("today yesterday tonight")

# What a desk puts before or after a headline to say what kind of item it is.
LABELS = _words("""
    breaking update updated exclusive video videos watch photo photos pictures gallery live news just in
    alert urgent flash brief rpt refile wrapup corrected world business sport sports local national
    eilmeldung eil exklusiv vidéo direct info última hora urgente vídeo видео фото срочно عاجل فيديو
    速報 快讯 快訊 视频 組圖 组图 动画 動画 속보 단독 종합
    """)
OUTLET = regex.compile(
    r"\b(?:news|times|post|herald|tribune|journal|gazette|courier|daily|weekly|press|wire|observer|chronicle"
    r"|telegraph|guardian|independent|mail|sentinel|examiner|dispatch|globe|magazine|online|radio|tv|fm"
    r"|reuters|ap|afp|bloomberg|bbc|cnn|dpa|efe|ansa|diario|jornal|noticias|notícias|giornale|corriere)\b"
    r"|zeitung|blatt|nachrichten|\w\.(?:com|org|net|[a-z]{2})\b|новости|газета|أخبار|صحيفة|نیوز|समाचार|न्यूज"
    r"|新聞|新闻|ニュース|通信|日报|日報|晚报|[网網]$|뉴스|일보|신문",
    regex.IGNORECASE,
)

# How a credit or a plug begins.
CREDIT = regex.compile(
    r"^\W*(?:(?:sources?|credits?|photos?|images?|tags?|author|editor|via|quelle|foto|bild|autor|fuente|fonte"
    r"|bron|źródło|kaynak|sumber|источник|фото|автор|джерело|المصدر|स्रोत|来源|來源|责任编辑|責任編輯|责编"
    r"|编辑|編輯|原标题|作者|出典|写真|提供|출처|사진|lesen sie auch|mehr zum thema|(?:à )?lire aussi"
    r"|lee también|leia também|leggi anche|читайте также|اقرأ أيضا) ?[:=]"
    r"|(?:copyright|\(c\)|ⓒ) "
    r"|(?:this (?:story|article|report|post|content|item) (?:was |is )?)?(?:\w+ ){0,2}"
    r"(?:(?:re)?published|reprinted|syndicated|appeared|production|reporting|written|edited|distributed)"
    r" (?:here )?(?:by|in|on|from|with|under) (?:the )?(?:permission|licen[cs]e|(?-i:\p{Lu}))"
    r"|(?:mit material|avec (?:l')?afp|con información de|com informações d))",
    regex.IGNORECASE,
)
BYLINE = regex.compile(r"(?i:by|von|par|por|di|door|av) \p{Lu}.*|.{0,12}(?:记者|記者|기자).{0,20}")
# What only a site says to its readers.
PLUG = regex.compile(
    r"©|alle rechte vorbehalten|tous droits réservés|derechos reservados|direitos reservados"
    r"|riproduzione riservata|alle rechten voorbehouden|все права защищены|جميع الحقوق|版权所有|版權所有"
    r"|未经.{0,8}(?:授权|许可)|無断(?:転載|複製)|무단 ?전재|続きを読む|阅读全文|扫码关注"
    r"|\b(?:abonnieren sie|jetzt abonnieren|folgen sie uns|abonnez-vous|inscrivez-vous|suivez-nous|suscríbete"
    r"|suscríbase|síguenos|assine (?:a|o|já)|siga-nos|iscriviti|abbonati|seguici|подписывайтесь|подпишитесь"
    r"|تابعونا|اشترك في)\b|\b(?:our|unser\w*|notre|nuestr[oa]|noss[oa]|nostra|onze) (?:\w+ ){0,2}"
    r"(?:newsletter|boletín|nieuwsbrief)",
    regex.IGNORECASE,
)
READ_ON = regex.compile(
    r"\W*\b(?:weiterlesen|mehr lesen|lire la suite|leer más|seguir leyendo|leia mais|continua a leggere"
    r"|lees meer|читать далее|подробнее|اقرأ المزيد|full story)\W*$",
    regex.IGNORECASE,
)
