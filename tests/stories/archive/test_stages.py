"""The stages on a runner in this process, with parts far smaller than the archive."""

import csv
import pickle
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from samestory.errors import SetupError
from samestory.records.article import Article
from samestory.scoring.judge import Judge
from samestory.settings import Settings
from samestory.stories.archive import job, runner
from samestory.stories.archive.cutting import cut
from samestory.stories.archive.driver import Archive
from samestory.stories.archive.job import Job
from samestory.stories.archive.search import NEIGHBOUR
from samestory.stories.batch.grouping import group_articles
from samestory.stories.batch.outcomes import outcomes_of
from tests.news import FEED, FERRY, made_up_words, reprints, unrelated

with (Path(__file__).parents[3] / "examples/articles.csv").open(encoding="utf-8") as stream:
    EXAMPLES = list(csv.DictReader(stream))


class InPlace:
    """Values are pickled, as on a cluster."""

    def __init__(self):
        self.tasks = Counter()

    def put(self, value):
        return pickle.loads(pickle.dumps(value))

    def run(self, task, *args, results=1, gpus=0):
        self.tasks[task.__name__] += 1
        result = self.put(task(*args))
        return list(result) if results > 1 else [result]

    def get(self, ref):
        return ref

    def wait(self, refs, description):
        pass


@pytest.fixture(autouse=True)
def loaded_engine(engine, monkeypatch):
    monkeypatch.setattr(job, "_engine", lambda settings: engine)


@pytest.fixture(scope="module")
def both(engine):
    """The outcomes in parts and in one batch, and how often each task ran."""

    def group(records, part_size):
        articles, ids = list(map(Article.from_record, records)), [each["id"] for each in records]
        tasks = InPlace()
        versions = job.version("samestory"), engine.bundle().version
        archive = Archive(tasks, Job(Settings(), "news", "fast", None, part_size, versions), articles)
        whole = outcomes_of(group_articles(Judge.of(engine.scorer()), articles, ids), ids)
        return list(archive.outcomes(by_ids=True)), whole, tasks.tasks

    return group


def marks(outcomes):
    return [(each.story, each.relation, each.copy_of, each.warnings) for each in outcomes]


def sizes(outcomes):
    return sorted(Counter(each.story for each in outcomes).values())


@pytest.mark.parametrize("published", [{}, {"published": ""}, {"published": "2025-03-03"}])
def test_parts_give_the_stories_of_one_batch_with_dates_without_and_on_one_day(both, published):
    records = [each | published for each in EXAMPLES + FEED + reprints(FERRY, 4)]
    random.Random(0).shuffle(records)
    in_parts, whole, tasks = both(records, 12)
    assert tasks["group_part"] >= 7 and tasks["_search"] >= 7
    assert marks(in_parts) == marks(whole)


def test_an_archive_of_one_part_is_one_batch_to_the_last_digit(both):
    in_parts, whole, _ = both(EXAMPLES + FEED, 1000)
    assert in_parts == whole


def test_an_empty_archive_and_one_of_only_generic_titles(both):
    assert both([], 5)[0] == []
    in_parts, whole, _ = both([{"id": str(number), "title": "Breaking news"} for number in range(5)], 2)
    assert in_parts == whole


def test_identical_texts_meet_however_many_and_however_late(both):
    repeats = [FERRY | {"id": f"r{year}", "published": f"{year}-01-05"} for year in range(2010, 2022)]
    in_parts, _, _ = both(repeats + unrelated(8), 3)
    assert [each.copy_of for each in in_parts[:12]] == [None, *["r2010"] * 11]


def test_an_address_joins_across_parts_unless_many_items_have_it(both):
    def at(url, prefix, count):
        titles = (" ".join(made_up_words(f"{prefix}{number}", 6)) for number in range(count))
        return [{"id": f"{prefix}{at}", "title": title, "url": url} for at, title in enumerate(titles)]

    page = at("https://echo.example/2025/ferry-aground-9021", "page", 2)
    records = [page[0], *at("https://echo.example/feeds/all-items-77.xml", "item", 20), page[1]]
    in_parts, whole, tasks = both(records, 2)
    assert sizes(in_parts) == [1] * 20 + [2] and tasks["group_part"] == 11
    assert marks(in_parts) == marks(whole)


def test_stories_with_one_id_and_text_get_names_of_their_own(both):
    in_parts, whole, _ = both([{"id": "1", "title": "Breaking news"}] * 6, 2)
    assert sizes(in_parts) == [1] * 6 and in_parts == whole


def test_a_story_larger_than_a_part_comes_out_in_whole_pieces(both):
    in_parts, _, _ = both(records := reprints(FERRY, 12), 6)
    by_id = {record["id"]: outcome for record, outcome in zip(records, in_parts, strict=True)}
    assert 1 < len(sizes(in_parts)) <= 3
    for outcome in in_parts:
        assert by_id[outcome.representative].relation == "new"
        assert all(by_id[other].story == outcome.story for other in (outcome.copy_of, outcome.match) if other)


def test_a_worker_with_another_bundle_is_refused_before_anything_is_read():
    stale = Job(Settings(), "news", "fast", None, 10, (job.version("samestory"), "0" * 16))
    with pytest.raises(SetupError, match="a worker has"):
        Archive(InPlace(), stale, map(pytest.fail, ["it was read"]))


def test_a_shuffle_in_several_stages_delivers_each_row_once_and_in_order(monkeypatch):
    monkeypatch.setattr(runner, "FAN", 3)
    destinations = np.random.default_rng(0).integers(0, 29, 700)
    parcels = list(zip(np.split(destinations, 14), np.split(np.arange(700), 14), strict=True))
    delivered = [runner.rows_of(each).tolist() for each in runner.shuffle(InPlace(), parcels, 30)]
    assert delivered == [np.flatnonzero(destinations == each).tolist() for each in range(30)]


def test_a_cut_goes_through_weak_edges_and_fills_its_parts():
    clique = np.random.default_rng(0).permutation(np.repeat(np.arange(40), 10))
    row, other = np.nonzero(clique[:, None] == clique)
    strong = [(*pair, 0, 0.8) for pair in zip(row, other, strict=True)]
    table = np.array(strong + [(each, each * 7 % 400, 0, 0.5) for each in range(400)], NEIGHBOUR)
    parts = cut(InPlace(), np.array_split(table, 3), np.arange(400), 50)
    assert len(set(zip(clique, parts, strict=True))) == 40
    assert np.bincount(parts).max() <= 50 and parts.max() < 10
