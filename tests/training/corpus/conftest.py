"""A news site on loopback, and a fictional world for it to report on."""

import csv
import random
import threading
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

import numpy as np
import pytest
from typer.testing import CliRunner

from app.files import read_records
from training.corpus.commands import corpus
from training.corpus.questions import load_key

TOPIC_WORDS = {
    "sports": "match coach goal league striker referee stadium trophy season keeper",
    "business": "shares profit merger bank market investor revenue dividend factory loan",
    "science": "telescope molecule fossil genome orbit laboratory particle climate species comet",
}
SYLLABLES = ("ka", "lo", "mir", "ven", "tu", "sha", "dor", "pel", "ri", "nox", "bal", "zu")


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.requests = {}, []

    def url(self, path):
        return f"http://127.0.0.1:{self.server_port}{path}"

    def put(self, path, body="", status=200, **headers):
        """`body` may be a function, which is given the stream to write to."""
        self.pages[path] = (status, body.encode() if isinstance(body, str) else body, headers)
        return self.url(path)

    def article(self, path, title, text, head=""):
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in text.split("\n"))
        return self.put(
            path,
            f"<html><head><title>{escape(title)}</title>{head}</head><body>"
            f"<nav><a href='/'>Home</a> <a href='/join'>Subscribe</a></nav><article>{paragraphs}</article>"
            "<footer>All rights reserved</footer></body></html>",
        )

    def feed(self, path, items, **headers):
        """Each item is a link, or a mapping from tag to text."""
        items = [{"link": item} if isinstance(item, str) else item for item in items]
        tags = ("".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in item.items()) for item in items)
        entries = "".join(f"<item>{item}</item>" for item in tags)
        return self.put(path, f'<rss version="2.0"><channel>{entries}</channel></rss>', **headers)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        status, body, headers = self.server.pages.get(self.path, (404, b"", {}))
        for validator, condition in (("ETag", "If-None-Match"), ("Last_Modified", "If-Modified-Since")):
            if validator in headers and self.headers[condition] == headers[validator]:
                status, body = 304, b""
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        try:
            body(self.wfile) if callable(body) else self.wfile.write(body)
        except ConnectionError:
            return  # the collector hung up, as it should on a page past its limits

    def log_message(self, *arguments):
        """Keeps the server's log out of the captured messages."""


@contextmanager
def serving():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        site.shutdown()


@pytest.fixture
def new_site():
    with ExitStack() as stack:
        yield lambda: stack.enter_context(serving())


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture(scope="session")
def run():
    return lambda *arguments: CliRunner().invoke(corpus, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture(scope="session")
def world():
    """Three reports of each of 45 events. An event has its own names; a topic has its own nouns."""
    chance, articles = random.Random(0), []
    for event in range(45):
        topic = list(TOPIC_WORDS)[event % 3]
        names = ["".join(chance.choices(SYLLABLES, k=4)).title() for _ in range(6)]
        for report in range(3):
            nouns = TOPIC_WORDS[topic].split()
            sentences = [
                f"The {chance.choice(nouns)} of {name} was with the {chance.choice(nouns)} again."
                for name in chance.sample(names, 6)
            ]
            published = datetime(2024, 3, 1, tzinfo=UTC) + timedelta(days=event, hours=report)
            articles.append(
                {
                    "id": f"{event}-{report}",
                    "title": f"{names[report]} and the {chance.choice(nouns)}",
                    "text": " ".join(sentences),
                    "published": published.isoformat(),
                    "event": str(event),
                    "topic": topic,
                }
            )
    return articles


@pytest.fixture(scope="session")
def vectors_file(world, tmp_path_factory):
    """The nouns of a topic lie close together, and names anywhere."""
    chance, vectors = np.random.default_rng(0), {}
    for nouns in TOPIC_WORDS.values():
        centre = chance.normal(size=64)
        vectors |= {noun: 0.45 * centre + 0.2 * chance.normal(size=64) for noun in nouns.split()}
    names = {word for each in world for word in each["text"].split() if word.istitle()} - {"The"}
    vectors |= {name: chance.normal(size=64) for name in sorted(names)}
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    path.write_text("".join(" ".join([word, *map(str, row)]) + "\n" for word, row in vectors.items()))
    return path


@pytest.fixture(scope="session")
def true_answers(world):
    """What a perfect labeller writes for each row of a sheet: pair, same_event, same_topic."""
    by_text = {article["text"]: article for article in world}

    def answer(sheet):
        key, rows = load_key(sheet.parent), []
        for record in read_records(sheet, ["pair"]):
            name, a, b = record.fields["pair"], *(by_text.get(record.fields[f"text_{s}"]) for s in "ab")
            known = key[name].answers
            verdicts = (
                (known["granular"], known["abstract"])
                if known
                else (a[f] == b[f] for f in ("event", "topic"))
            )
            rows.append([name, *("yes" if verdict else "no" for verdict in verdicts)])
        return rows

    return answer


@pytest.fixture
def save_sheet(tmp_path):
    def save(name, rows, header=("pair", "same_event", "same_topic"), encoding="utf-8", **dialect):
        with (tmp_path / name).open("w", newline="", encoding=encoding) as file:
            csv.writer(file, **dialect).writerows([header, *rows])
        return tmp_path / name

    return save
