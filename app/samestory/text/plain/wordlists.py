"""The few words that coverage knows. A language that is missing here gets fewer copies."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that turn a statement round, or take back its certainty. One too many only costs a copy.
REVERSALS = _words("""
    not no never nor neither none nothing nobody without cannot non un unlikely unable hardly nearly almost
    deny denies denied denial false falsely fake hoax untrue wrongly rumor rumors myth debunked retracted
    fail fails failed refuse refuses refused reject rejects rejected dismisses dismissed cancels canceled
    if unless whether may might could believed feared alleged allegedly suspected reportedly possibly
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
_INTERCHANGEABLE = """
    and &, % percent pct, billion bn bln, million mn mln, v vs versus, km kilometers kilometres,
    government govt, department dept, corporation corp, dr doctor, sen senator, gov governor,
    january jan, february feb, august aug, september sept sep, october oct, november nov, december dec,
    said says stated, about around approximately roughly, began started, begin start, buy purchase acquire,
    bought purchased acquired, buys acquires, close shut, closes shuts, injured hurt, believes thinks,
    big large, thick dense, truck lorry, gasoline petrol, lawyer attorney, while whilst,
    among amongst, amid amidst, toward towards, until till, program programme, gray grey, people persons
"""
SYNONYMS = {word: group.split()[0] for group in _INTERCHANGEABLE.split(",") for word in group.split()}
RELATIVE_DAYS = _words("today yesterday tonight")

# What a desk puts before or after a headline to say what kind of item it is.
LABELS = _words("""
    breaking update updated exclusive video videos watch photo photos pictures gallery live news just in
    alert urgent flash brief rpt refile wrapup corrected forex world business sport sports local national
    eilmeldung eil exklusiv vidéo direct info última hora urgente vídeo видео фото срочно عاجل فيديو
    速報 快讯 快訊 视频 組圖 组图 动画 動画 속보 단독 종합
    politics economy finance money markets health science environment technology tech education crime courts
    culture arts entertainment lifestyle travel weather region regional international community affairs life
    top latest stories headlines pics podcast politik wirtschaft panorama politique économie société monde
    política economía economia sociedad mundo deportes cronaca polityka gospodarka świat политика экономика
    """)

# How a story ends, as a desk adds it to a headline. English participles in -ed need no place here.
OUTCOMES = _words("""
    found safe alive dead dies kills injured missing held caught shot over off open shut closes close reopens
    resigns quits wins won loses lost ends guilty arrests clear tot tote gefunden entwarnung aufgehoben mort
    morts retrouvé annulé muerto muertos hallado cancelado morto mortos encontrado odwołany найден отменен
    back said tell tells told
    """)

# A credit that names no outlet opens with one of these.
CREDITING = _words("""
    additional adapted agencies compiled correspondent courtesy distributed edited editing ends files inputs
    licensed permission photo photograph posted provided published reported reporting reprinted reproduced
    republished staff story supplied syndicated translated updated via words writing written dpa
    """)
IN_CREDITS = _words("""
    a an the this our to you of on in at by for from with and or under its not except also am pm st nd rd th
    agency appeared arrangement article auto brought carried chief contact content contributed copy desk
    editor feed first generated headline information licence license listen live local material more network
    news newsroom originally part political production report reporter reporters senior subscriber used
    version visit wire writer mit avec con com
    """)
AUXILIARIES = _words("is are was were has been")
