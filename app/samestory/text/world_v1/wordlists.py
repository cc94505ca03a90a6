"""Closed classes of words, beside those that ICU and the lexicon provide."""


def _words(text: str) -> list[str]:
    return text.split()


LOCALES = _words("ar bg bn cs da de el es fa fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk ur zh")
# The terms of en.v2.
WEEKDAYS = _words("monday tuesday wednesday thursday friday saturday sunday")
MONTHS = _words("january february march april may. june july august september october november december")

# Short and inflected forms, which ICU does not write.
OTHER_WEEKDAYS = {
    "monday": _words("周一 週一 月曜 الإثنين"),
    "tuesday": _words("周二 週二 火曜"),
    "wednesday": _words("周三 週三 水曜 среду середу środę středu"),
    "thursday": _words("周四 週四 木曜"),
    "friday": _words("周五 週五 金曜 пятницу"),
    "saturday": _words("周六 週六 土曜 субботу суботу sobotę sobotu"),
    "sunday": _words("周日 週日 日曜 неділю niedzielę neděli"),
}

# A day, month or number somewhere, but more often a name or another word.
AMBIGUOUS = frozenset(
    _words("""
    aralik atta atte atti augustus doze elli elva fire firs forti julius kasim kirk leden lima maja marca
    marco mars mart marti minggu neuf nisan noua nove ocak once otto pazar seize sexton tien twee
    """)
)

SERIES_WORDS = frozenset(
    _words("""
    ausgabe capitulo chapitre czesc deel episodio folge jornada journee numero odcinek parte partie puntata
    saison spieltag staffel teil temporada выпуск серия тур часть الجزء الحلقة العدد 第 제
    """)
)
