"""A fictional world for a news site to report on."""

import csv
import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from typer.testing import CliRunner

from samestory.files import read_records
from samestory_training.corpus.asking.questions import load_key
from samestory_training.corpus.commands import corpus

TOPIC_WORDS = {
    "sports": "match coach goal league striker referee stadium trophy season keeper",
    "business": "shares profit merger bank market investor revenue dividend factory loan",
    "science": "telescope molecule fossil genome orbit laboratory particle climate species comet",
}
SYLLABLES = ("ka", "lo", "mir", "ven", "tu", "sha", "dor", "pel", "ri", "nox", "bal", "zu")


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
