"""The calls that most collection tests make."""

from collections import defaultdict

WIRE = "/collections/wire"


def add(client, *articles, to=WIRE, **options):
    reply = client.post(f"{to}/articles", json={"articles": articles, **options})
    assert reply.status_code == 200, reply.text
    return reply.json()["results"]


def search(client, article, **options):
    reply = client.post(f"{WIRE}/search", json={"article": article, **options})
    assert reply.status_code == 200, reply.text
    return reply.json()["matches"]


def every(client, path, **params):
    items = []
    while True:
        page = client.get(path, params=params).json()
        items += page["items"]
        if page["next_cursor"] is None:
            return items
        params["cursor"] = page["next_cursor"]


def stories_of(articles):
    stories = defaultdict(list)
    for article in articles:
        stories[article["story"]].append(article["id"])
    return sorted(map(sorted, stories.values()))


def stored_stories(client):
    return stories_of(every(client, f"{WIRE}/articles"))


def refusal(reply):
    assert reply.headers["content-type"] == "application/problem+json"
    return reply.status_code, reply.json()["code"]


def move(client, articles, story, **signature):
    reply = client.post(f"{WIRE}/moves", json={"articles": articles, "story": story, **signature})
    assert reply.status_code == 200, reply.text
    return reply.json()


def merge(client, story, into, **signature):
    reply = client.post(f"{WIRE}/stories/{story}/merge", json={"into": into, **signature})
    assert reply.status_code == 200, reply.text
    return reply.json()


def watch(client, name, **wanted):
    reply = client.put(f"{WIRE}/watches/{name}", json=wanted)
    assert reply.status_code == 200, reply.text
    return reply.json()


def alerts_of(client, name, **params):
    return client.get(f"{WIRE}/watches/{name}/alerts", params=params).json()["items"]


class Mirror:
    """A collection as a reader of its changes knows it."""

    def __init__(self):
        self.cursor, self.articles, self.stories = "", {}, {}

    def catch_up(self, read):
        more = True
        while more:
            page = read(self.cursor)
            self.cursor, more = page["next_cursor"], page["more"]
            for item in page["items"]:
                known = self.articles if item["kind"] == "article" else self.stories
                known[item["id"]] = item
                if item.get("deleted") or item.get("ended"):
                    del known[item["id"]]

    def assert_shows(self, articles, stories):
        def states(items, *names):
            return {each["id"]: [each[name] for name in names] for each in items}

        names = ("story", "development", "repeats", "relation", "copy_of")
        assert states(self.articles.values(), *names) == states(articles, *names)
        assert states(self.stories.values(), "representative") == states(stories, "representative")

    def assert_follows(self, client, path=WIRE):
        self.catch_up(lambda cursor: client.get(f"{path}/changes", params={"cursor": cursor}).json())
        self.assert_shows(every(client, f"{path}/articles"), every(client, f"{path}/stories"))
