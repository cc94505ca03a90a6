"""Fictional, model-written feeds that only the signs beside the model can get right.

Each comes with a letter for each article: one letter is one story, and a capital marks a copy.
"""

from tests.news import FERRY, FERRY_RETOLD, FOSSIL, STRIKE, STRIKE_RETOLD

HEADLINES = [
    "Lido to reopen after boiler repairs",
    "Bookkeeper admits stealing from vets",
    "Brackwell sign Danish goalkeeper",
    "Rare orchid blooms on motorway verge",
    "Library extends Sunday opening hours",
]
MASTHEAD = (
    "The Fenwick Packet has served the five dales from its Mill Yard works since 1902. Bound volumes may be "
    "consulted at the county archive by appointment. Grain prices and tide tables appear each market day."
)
LONG_TERMS = " ".join(
    f"Clause {word}: the licensee shall indemnify the licensor against whatever arises from {word} use, "
    "howsoever caused, and waives recourse wherever the governing jurisdiction permits such waivers."
    for word in ("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota")
)
ADVISORY = (
    "Fenwick Linux has issued an update for {0}. A flaw in {0} before {1} lets a local user become root. "
    "All users should upgrade their {0} packages and restart the service. No workaround is known."
)
INSTRUCTIONS = (
    "For the stable release, this problem has been fixed in version 2.{}. We recommend that you install the "
    "security update at once. Further information about Fenwick advisories, how to apply these updates to "
    "your system and answers to common questions can be found in the Fenwick handbook."
)
FLAWS = {
    "zorbex": "Crafted archives overflow a buffer in zorbex, the backup tool.",
    "curl": "Cookies could leak between hosts when curl followed a redirect.",
    "screen": "Local users may attach to another person's screen session.",
    "mail": "Long headers make the mail daemon crash.",
}
CRASH = (
    "A lorry and a minibus collided on the coast road near Pellow on Tuesday morning. {} people were {}, "
    "police in Harrowmere said. The road stayed closed in both directions until noon."
)
ALERT = {
    "title": "Sturmwarnung für den Kreis Lindach",
    "text": "Bis zum Abend werden Böen um 90 Kilometer pro Stunde erwartet. Äste können herabstürzen, und "
    "lose Gegenstände sollten gesichert werden. Meiden Sie den Aufenthalt in Wäldern und auf Brücken.",
}
POSTS = [
    "The swing bridge is stuck open and buses are going round by the ring road.",
    "A seal pup was rescued from the harbour this morning.",
    "Councillors voted to double parking charges from April.",
]


def _titled(titles, text, **fields):
    return [
        {"title": title, "text": text.format(title=title, n=n), **fields} for n, title in enumerate(titles)
    ]


def _at(url, titles):
    return [{"title": title, "url": url.format(n=n)} for n, title in enumerate(titles)]


def _on(article, day, **fields):
    return article | {"published": f"2026-03-{day:02}T06:00:00Z", **fields}


def _each(*titles, **fields):
    return [{"title": title, **fields} for title in titles]


def _under(title, texts, **fields):
    return [{"title": title, "text": text, **fields} for text in texts]


def _sent_for(page, *paths):
    return [page | {"url": f"https://site{n}.example/{path}"} for n, path in enumerate(paths)]


def _with(article, text, **fields):
    return article | {"text": text.format(article["text"]), **fields}


FEEDS = {
    "a Russian consent notice": (
        _titled(
            ["В Зареченске обрушился мост", "Учительница выиграла шахматный турнир"],
            "Мы используем файлы cookie, чтобы сайт работал лучше. Продолжая просмотр, вы соглашаетесь с "
            "условиями обработки персональных данных и правилами сервиса.",
        ),
        "ab",
    ),
    "a Chinese paywall": (
        _titled(
            ["青岚市化工厂爆炸致三人受伤", "白沙县中学生数学竞赛夺冠", "新航线下月开通"],
            "本文为付费内容，请登录后继续阅读。订阅会员可畅读全站报道，并获得每周精选邮件。如有疑问请联系客服。",
        ),
        "abc",
    ),
    "an Arabic notice": (
        _titled(
            ["انهيار جسر في مدينة تسيك", "فريق براكويل يفوز بالكأس"],
            "يستخدم هذا الموقع ملفات تعريف الارتباط لتحسين تجربتك. "
            "بمواصلة التصفح فإنك توافق على سياسة الخصوصية.",
        ),
        "ab",
    ),
    "an aggregator's counts and links": (
        _titled(HEADLINES, "{n}4 points by reader_{n} | {n} comments | https://board.example/item/77{n}"),
        "abcde",
    ),
    "a template that quotes the title": (
        _titled(
            HEADLINES[:3],
            "You are reading {title} on the Fenwick Packet, paper of the five dales.",
        ),
        "abc",
    ),
    "a template longer than any notice": (_titled(HEADLINES[:4], LONG_TERMS), "abcd"),
    "one event under two sites' templates": (
        [
            *_titled([*HEADLINES[:2], FERRY["title"]], MASTHEAD, source="Packet"),
            *_titled(HEADLINES[2:4], LONG_TERMS[:600], source="Echo"),
            *_titled(["Ferry with 84 aboard aground off Shapinsay"], LONG_TERMS[:600], source="Echo"),
        ],
        "abcdec",
    ),
    "a footer that no list knows does not make a reprint news": (
        [FERRY, *(_with(each, f"{{}}\n{MASTHEAD}", source="Packet") for each in (STRIKE, FOSSIL, FERRY))],
        "abcA",
    ),
    "a wire story under each desk's headline": (
        [
            FERRY,
            FERRY | {"title": "Lifeboats take passengers off Earl Thorvald"},
            FERRY | {"title": "Steering failed in thick fog, captain told investigators"},
            FERRY | {"title": "Northisles suspends route"},
        ],
        "aAAA",
    ),
    "advisories from one form": (
        [
            {"title": f"Fenwick Linux security update: {name}", "text": ADVISORY.format(name, version)}
            for name, version in (("zorbex", "2.1"), ("plimsoll", "2.1"), ("tarnlib", "7.0.4"))
        ],
        "abc",
    ),
    "advisories with a sentence of their own": (
        [
            {"title": f"Fenwick advisory: {name} security update", "text": f"{flaw} {INSTRUCTIONS.format(n)}"}
            for n, (name, flaw) in enumerate(FLAWS.items())
        ],
        "abcd",
    ),
    "a figure that changes in a template is news": (
        _titled([*HEADLINES[:3], HEADLINES[0]], "Tickets for this talk now cost {n}5 pounds at the door."),
        "abca",
    ),
    "an update is no form": (
        [
            {"title": "Five hurt in crash near Pellow", "text": CRASH.format("Five", "hurt")},
            {"title": "Seven killed in crash near Pellow", "text": CRASH.format("Seven", "killed")},
        ],
        "aa",
    ),
    "one page in three spellings": (
        [
            {"title": HEADLINES[0], "url": "https://www.echo.example/2026/03/item-4471/?fbclid=x1"},
            {"title": "Swimmers cheer warm water", "url": "http://m.echo.example/2026/03/item-4471#comments"},
            {"title": "Breaking news", "url": "https://echo.example/2026/03/item-4471/amp"},
        ],
        "aaa",
    ),
    "a page rewritten a month later": (
        [
            _on(each, day)
            for each, day in zip(_at("https://echo.example/s/4471", HEADLINES), (1, 29), strict=False)
        ],
        "aa",
    ),
    "a rewritten page stays with its event": (
        [
            FERRY | {"url": "https://echo.example/s/4471"},
            FERRY_RETOLD,
            {"title": "All safe and dry", "url": "https://echo.example/s/4471?utm_source=x"},
        ],
        "aaa",
    ),
    "a section's front": (_at("https://echo.example/news/local/", HEADLINES[:2]), "ab"),
    "links from one site": (
        [{"text": f"https://echo.example/news/item-{end}"} for end in ("1", "2", "1?utm_medium=rss")],
        "abA",
    ),
    "a link to a stored article": (
        [FERRY | {"url": "https://echo.example/s/4471"}, {"text": "https://www.echo.example/s/4471/"}],
        "aa",
    ),
    "a title that one site repeats daily": (
        [
            _on(
                {"title": "Harbour log: Tessick arrivals and sailings"},
                day,
                url=f"https://echo.example/s/{day}",
            )
            for day in (2, 3, 4)
        ],
        "abc",
    ),
    "a title that comes back weeks later": ([_on({"title": HEADLINES[0]}, day) for day in (2, 3, 27)], "aAb"),
    "a full text that comes back weeks later under an outlet's name": (
        [_on(FERRY, 2), _on(FERRY, 27, title=f"{FERRY['title']} - Coast Echo")],
        "aA",
    ),
    "a bot check": (_sent_for({"title": "Attention Required! | Cloudgate"}, "s/1", "s/2"), "ab"),
    "a bot check under the site's name": (
        _under("Coast Echo", ["Please enable JS and disable any ad blocker"] * 2),
        "ab",
    ),
    "a French placeholder": (_each(*["Ce contenu n'est pas disponible dans votre pays"] * 2), "ab"),
    "a placeholder that no list knows": (
        _sent_for(
            {"title": "Odota hetki", "text": "Tarkistamme selaimesi ennen kuin voit jatkaa sivustolle."},
            "uutiset/lautta-ajoi-karille-4471",
            "2026/03/pormestari-erosi",
        ),
        "ab",
    ),
    "a site's name as the whole article": (_each("Coast Echo", "Coast Echo", source="Coast Echo"), "ab"),
    "news about a bot check": (
        _each(*["Access denied: Tessick ferry turns wheelchair users away"] * 2),
        "aA",
    ),
    "news about a browser": (_each(*["Your browser is telling Norvane where you live"] * 2), "aA"),
    "a headline at two addresses that do not spell it": (
        _sent_for({"title": HEADLINES[0]}, "world-europe-4471", "lido-reopens"),
        "aA",
    ),
    "an alert issued again": (
        [_on(ALERT, day, url=f"https://wetter.example/w/{n}") for n, day in ((71, 2), (71, 3), (94, 5))],
        "aAb",
    ),
    "an alert that another site carries later": (
        [_on(each, day) for each, day in zip(_sent_for(ALERT, "w/1", "w/2"), (2, 3), strict=True)],
        "aA",
    ),
    "an outlet that only the source names": (
        [{"title": f"{HEADLINES[0]} - {name}", "source": name} for name in ("Aviara", "The Tidewater")],
        "aA",
    ),
    "a station's town after its name": (
        [
            {"title": f"{HEADLINES[0]} - {x} 2 - {town}", "source": x}
            for x, town in (("KX", "Reno"), ("WZ", "Erie"))
        ],
        "aA",
    ),
    "a listing whose name no list knows": (
        _at("https://mairie.example/salle-de-presse", HEADLINES[:2]),
        "ab",
    ),
    "a feed's own address": (_at("https://echo.example/2026/03/rss.xml", HEADLINES[:2]), "ab"),
    "a rewritten page whose address has no number": (
        _at("https://echo.example/news/lido-repairs", [HEADLINES[0], "Swimmers cheer warm water"]),
        "aa",
    ),
    "the items of one page": (
        [
            {"title": title, "url": f"https://echo.example/log/7#{anchor}"}
            for title, anchor in zip(HEADLINES, ("lido", "vets", "lido"), strict=False)
        ],
        "aba",
    ),
    "links to the items of one page": (
        [{"text": f"https://echo.example/log/7#item-{n}"} for n in (41, 42, 41)],
        "abA",
    ),
    "a column's name as the title": (_under("Notes from Tessick", POSTS), "abc"),
    "a channel's long name as the title": (
        _under("Official channel of the Tessick harbour office", POSTS, source="t.example"),
        "abc",
    ),
    "one event under a column's name": (
        _under("Notes from Tessick", [FERRY["text"], STRIKE["text"], FERRY_RETOLD["text"]]),
        "aba",
    ),
    "one headline over two sites' notices": (_under(FERRY["title"], [MASTHEAD, LONG_TERMS[:300]]), "aa"),
    "a formula with two companies": (
        _each(*(f"{name} named one of the best places to work" for name in ("Norvane", "Quillon Labs"))),
        "ab",
    ),
    "a Japanese formula": (_each("北浜銀行が預金金利を引き上げ", "東都銀行が預金金利を引き上げ"), "ab"),
    "a name in two spellings is no formula": (
        _each(*(f"{name} recalls 40,000 kettles over a fire risk" for name in ("Norvane", "Norvain"))),
        "aa",
    ),
}
ROUND_UP = {"title": "Today in brief", "text": f"{FERRY['text']}\n{STRIKE['text']}"}
ROUND_UPS = [
    [ROUND_UP, FERRY_RETOLD, STRIKE_RETOLD],
    [*(_with(ROUND_UP, f"{{}} Source: desk {desk}.") for desk in "xyz"), FERRY_RETOLD, STRIKE_RETOLD],
    [FERRY_RETOLD, ROUND_UP, ROUND_UP, STRIKE_RETOLD],
]
LIVE_BLOG = _at("https://echo.example/live/90211", HEADLINES)
