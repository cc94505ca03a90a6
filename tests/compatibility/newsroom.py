"""What a user of a release did with it. Every article is fictional."""

import json
from urllib.parse import quote

from tests.calls import add, every
from tests.news import FEED, FERRY, FERRY_RETOLD, FOSSIL, STRIKE, STRIKE_RETOLD
from tests.servers import ROOT

SETTINGS = {
    "wire": {},
    "strict": {"method": "hybrid", "threshold": 0.9, "window_hours": None, "retention_days": 36500},
    "own": {"model": "own", "method": "paper", "window_hours": 48},
    "empty": {"threshold": 0.25},
}
DESK = "/collections/desk"
TAKEN_DOWN = "https://tejo.example/2025/tram-drivers-strike"
FIRE = [
    {"id": f"fire-{number}", "title": title, "published": f"2025-05-{day}T09:00:00Z"}
    for number, (day, title) in enumerate(
        [
            (10, "Fire destroys Quillon paper mill in Tarnby"),
            (10, "Quillon paper mill in Tarnby destroyed by fire"),
            (13, "Former guard arrested on suspicion of arson at Quillon mill"),
            (13, "Police arrest former guard on suspicion of Quillon mill arson"),
        ]
    )
]
_HEADLINE = "Harbour fire in Vellmouth destroys {} fishing boats, says coastguard chief Anneke Dorrow"
_ODD = [
    # Cleaned once, these still look like markup or entities.
    {"id": "script", "title": "Web tips", "text": "Use the &lt;script&gt; tag and then reload the page."},
    {
        "id": "script-html",
        "title": "Tarnby council site taken down",
        "text": "<p>Use the &amp;lt;script&amp;gt; tag and then the Tarnby portal leaks its rates.</p>",
    },
    {"id": "entities", "title": "Marlow &amp;amp;amp; Finch buys the Quillon paper mill for £4m"},
    {
        "url": "https://www.example.org/caf%C3%A9/b?c=1&utm_source=x#d",
        "headline": "CafÃ© Zoltán reopens in Øresby 🎉",
        "content": [
            {"value": "<p>Chef O'Halloran said \"100%\" of it's new; \\ costs rose.</p><p>Next.</p>"}
        ],
        "summary": "A café reopens.",
        "date": "2025-05-06",
        "source": "Øresby Avis",
        "language": "en",
        "metadata": {"desk": "food"},
    },
    {"id": 42, "text": "Der Stadtrat von Hollerbach beschließt den Bau einer Brücke über die Wenne."},
    {"id": "generic", "title": "Breaking news"},
    # Copies in name only: another number, the full text of a teaser, and an added fact.
    {"id": "fire-3", "title": _HEADLINE.format("three"), "published": "2025-05-07T06:00:00Z"},
    {"id": "fire-9", "title": _HEADLINE.format("nine"), "published": "2025-05-07T07:00:00Z"},
    FERRY | {"id": "ferry-teaser", "text": FERRY["text"].partition(" Captain")[0]},
    *FEED,
    # Copies whose original will be deleted, moved or edited.
    FOSSIL | {"id": "fossil-copy"},
    STRIKE | {"id": "strike-copy"},
    STRIKE_RETOLD | {"id": "strike-retold-copy"},
]
_EDITS = [
    FERRY_RETOLD
    | {"text": FERRY_RETOLD["text"] + " Tugs arrive tonight.", "updated": "2025-05-08T10:00:00Z"},
    # Into another event.
    {"id": "strike-retold", "title": "Oboist Petra Lunn wins the Ashgrove prize", "text": "She is 19."},
]


def fill_collections(client):
    """Returns the latest form of each record that is still stored, by collection."""
    feed = [json.loads(line) for line in (ROOT / "examples/feed.jsonl").read_text("utf-8").splitlines()]
    sent = {"wire": feed + _ODD + _EDITS, "strict": feed[:12] + FEED, "own": feed[:8], "empty": []}
    latest = {}
    for name, records in sent.items():
        client.put(f"/collections/{name}", json=SETTINGS[name]).raise_for_status()
        results = add(client, *records, to=f"/collections/{name}")
        latest[name] = {result["id"]: record for result, record in zip(results, records, strict=True)}
    merged = _correct(client, "/collections/wire")
    for gone in ("fossil", "generic"):
        client.delete(f"/collections/wire/articles/{gone}").raise_for_status()
        del latest["wire"][gone]
    add(client, STRIKE, to="/collections/dropped")
    client.delete("/collections/dropped").raise_for_status()
    return {name: list(records.values()) for name, records in latest.items()}, merged


def run_a_desk(client):
    """A story with two pieces of news, and all that an editor can do."""
    client.put(DESK, json={"auto_merge": True, "changes_days": 1e6, "retention_from": "published"})
    named = [(FERRY, "one"), (FERRY_RETOLD, "two"), (FOSSIL, "fossil"), *((each, "fire") for each in FIRE)]
    articles = [each | {"story": story} for each, story in named]
    add(client, *articles, {"url": TAKEN_DOWN, "title": STRIKE["title"]}, to=DESK, keep_stories=True)
    for suggestion in every(client, f"{DESK}/suggestions"):
        client.delete(f"{DESK}/suggestions/{suggestion['id']}").raise_for_status()
    client.delete(f"{DESK}/articles/{TAKEN_DOWN}?suppress=true").raise_for_status()
    client.post(f"{DESK}/stories/fossil/merge", json={"into": "two", "by": "Ada"}).raise_for_status()
    client.post(f"{DESK}/moves", json={"article": "fossil", "story": None, "note": "No."}).raise_for_status()


def _correct(client, path):
    """An editor's moves and merges. Returns the ids of the stories that were merged away."""

    def story_of(article):
        return client.get(f"{path}/articles/{quote(article, safe='')}").json()["story"]

    def post(route, **body):
        client.post(f"{path}/{route}", json=body).raise_for_status()

    post("moves", article="strike", story=None)
    post("moves", article="entities", story=story_of("n04"))
    post("moves", article="n03", story=None)
    merged = []
    for article, into in (("script", "script-html"), ("script-html", "42"), ("n03", "n01")):
        merged.append(story_of(article))
        post(f"stories/{merged[-1]}/merge", into=story_of(into))
    return merged


def read_collections(client):
    return {
        each["name"]: {
            "collection": each,
            "articles": every(client, f"/collections/{each['name']}/articles"),
            "stories": every(client, f"/collections/{each['name']}/stories"),
        }
        for each in every(client, "/collections")
    }


def bundle_questions():
    """Requests whose answers only the bundle `own` decides."""
    look_alike = FERRY | {"text": FERRY["text"].replace("Earl Thorvald", "Maribel").replace("84", "212")}
    dated = [FERRY | {"published": "2025-05-05"}, FERRY_RETOLD | {"published": "2025-06-20"}]
    headlines = [{"title": each["title"]} for each in (STRIKE, STRIKE_RETOLD)]
    pairs = [(FERRY, FERRY_RETOLD), (FERRY, look_alike), (STRIKE, FOSSIL), dated, headlines]
    body = {"model": "own", "pairs": [{"a": a, "b": b} for a, b in pairs]}
    methods = {"granular": ("hybrid", "fast", "paper"), "abstract": ("hybrid", "paper")}
    return [
        (f"/similarity/{task}/batch", body | {"method": method})
        for task in methods
        for method in methods[task]
    ]


def calls():
    """A request for each shape of reply, and for each error that needs no fault in the machine."""
    pair, desk = {"a": FERRY, "b": FERRY_RETOLD}, "/collections/desk"
    batch = {
        "pairs": [{"id": "p1", "a": "Ferry runs aground", "b": FERRY}, {"id": "p2", "a": FERRY, "b": ""}]
    }
    return [
        *(("GET", path, None) for path in ("/health", "/ready", "/info", "/nowhere", "/dedup", desk)),
        *(("POST", f"/similarity/{task}", pair | {"explain": True}) for task in ("granular", "abstract")),
        *(("POST", f"/similarity/{task}/batch", batch) for task in ("granular", "abstract")),
        *(
            ("POST", "/similarity/granular", pair | fault)
            for fault in ({"model": "none"}, {"treshold": 1}, {"a": "?"}, {"a": 7}, {"threshold": 2})
        ),
        ("POST", "/dedup", {"articles": [FERRY, FERRY | {"id": "again"}, FERRY, {"id": "blank"}, "No id"]}),
        ("PUT", desk, {"threshold": 0.5, "retention_days": 7}),
        ("POST", f"{desk}/articles", {"articles": [FERRY, FERRY | {"id": "again"}, {"text": "No id"}]}),
        ("POST", f"{desk}/search", {"article": FERRY, "limit": 1}),
        ("POST", f"{desk}/moves", {"article": "again", "story": None}),
        ("POST", f"{desk}/moves", {"article": "none"}),
        ("POST", f"{desk}/stories/none/merge", {"into": "none"}),
        *(("GET", desk + path, None) for path in ("", "/articles?limit=1", "/stories", "/articles/ferry")),
        *(("GET", desk + path, None) for path in ("/articles?cursor=!", "/stories?limit=0", "!")),
        ("GET", "/collections", None),
        ("DELETE", f"{desk}/articles/ferry", None),
        ("DELETE", desk, None),
    ]
