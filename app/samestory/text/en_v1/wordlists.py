"""Closed classes of words."""


def _words(text: str) -> list[str]:
    return text.split()


STOP_WORDS = frozenset(
    _words("""
    a about above according across after again against all almost along already also although am among an and
    another any anyone anything are aren around as at b be because been before being between both but by c can
    could couldn d did didn do does doesn doing don done during e each either else even ever every f few for
    from further g get gets getting got h had hadn has hasn have haven having he her here hers herself him
    himself his how however i if in into is isn it its itself j just k l least less let like ll m many may me
    might more most mr mrs ms much must my myself n nd neither no nor not now o of off often on once one only
    onto or other others our ours out over own p per q quite r rather rd re really s said same say saying says
    she should shouldn since so some someone something st still such t th than that the their theirs them
    themselves then there these they this those though through to told too toward towards u under until up
    upon us v ve very via w was wasn we well were weren what when where whether which while who whom whose why
    will with within without would wouldn y yet you your yours
    """)
)

_CARDINALS = _words("""
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty
""")
_ORDINALS = _words("third fourth fifth sixth seventh eighth ninth tenth")
_TENS = _words("thirty forty fifty sixty seventy eighty ninety")
NUMBERS = {
    **{word: str(value) for value, word in enumerate(_CARDINALS, 2)},
    **{word: str(value) for value, word in enumerate(_ORDINALS, 3)},
    **{word: str(10 * value) for value, word in enumerate(_TENS, 3)},
}

WEEKDAYS = {day: day for day in _words("monday tuesday wednesday thursday friday saturday sunday")}

# "May" is far more often the verb.
_MONTHS = _words("january february march april june july august september october november december")
MONTHS = {"sept": "september", **{form: month for month in _MONTHS for form in (month, month[:3])}}

# Frequent in other languages that use the Latin alphabet, and rare in English news.
FOREIGN_WORDS = frozenset(
    _words("""
    au auf aux avec che con dans das dem den der des det di du een ein eine en est et für het ist les mit nach
    nicht och para pas por pour qui que se sich sie sono sur til um uma una und une voor von wird ze zu
    """)
)

# A headline made only of these could stand over any article.
GENERIC_WORDS = frozenset(
    _words("""
    400 401 403 404 500 502 503 access afternoon alert article available bad blocked blog breaking brief
    briefing bulletin business comment content correction daily day denied digest edition editor editorial
    error evening forbidden forecast found front gallery gateway good headline home human know latest letter
    live loading local log login moment morning need new news newsletter night notice obituary opinion page
    photo picture please podcast post quiz recap report required review robot round roundup service sign sport
    story subscribe subscription summary title today top unavailable untitled update verify video wait watch
    weather week weekend weekly welcome world wrap
    """)
)
