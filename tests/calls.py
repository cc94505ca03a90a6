"""The calls that most collection tests make."""

from collections import defaultdict

WIRE = "/collections/wire"


def add(client, *articles, to=WIRE):
    reply = client.post(f"{to}/articles", json={"articles": articles})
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
