import json
import random
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest

from samestory.cli.exporting import export as export_collection
from samestory.encoding.cache import Cache
from samestory.errors import InputError
from samestory.records.article import Article
from samestory.scoring.bundles.bundle import find_bundle, load_bundle
from samestory.scoring.judge import Judge
from samestory.scoring.reading import Reading
from samestory.scoring.scorer import Scorer
from samestory.stories.developments import develop
from samestory_training.corrections.export import read_export
from samestory_training.corrections.learning import learn_from_corrections
from samestory_training.corrections.lessons import lessons_of, untouched_pairs
from samestory_training.corrections.outcome import Outcome
from samestory_training.fitting.embeddings import open_embedders
from tests.articles import BANK, FERRY, FERRY_RETOLD, TENNIS
from tests.encoders import RELEASED_BUNDLE
from tests.servers import ROOT


def row(title, story, *corrections):
    entries = [dict(zip(("id", "kind", "from", "to"), each, strict=True)) for each in corrections]
    return {"id": title, "title": title, "text": None, "story": story, "corrections": entries}


def export(path, rows):
    path.write_text("".join(f"{json.dumps(each)}\n" for each in rows))
    return path


def taught_pairs(path, rows):
    lessons = lessons_of(read_export(export(path / "export.jsonl", rows)), 0)
    return [{(pair.a.title, pair.b.title, pair.label) for pair in lesson} for lesson in lessons]


def test_a_move_joins_and_parts_and_a_merge_joins(tmp_path):
    rows = [row("stays", 1), row("host", 2), row("moved", 2, (7, "move", 1, 2))]
    rows += [row("large", 3), row("small", 3, (8, "merge", 4, 3))]
    assert taught_pairs(tmp_path, rows) == [
        {("moved", "host", True), ("moved", "stays", False)},
        {("small", "large", True)},
    ]


@pytest.mark.parametrize("name", ["wire.jsonl", "wire.csv", "wire.parquet"])
def test_a_real_collections_export_is_understood(client, tmp_path, name):
    articles = {"ferry": FERRY, "retold": FERRY_RETOLD, "bank": BANK, "tennis": TENNIS}
    records = [{"id": key, "published": "2025-03-03", **article} for key, article in articles.items()]
    client.put("/collections/wire", json={})
    client.post("/collections/wire/articles", json={"articles": records}).raise_for_status()
    bank, tennis = (
        client.get(f"/collections/wire/articles/{key}").json()["story"] for key in ("bank", "tennis")
    )
    client.post("/collections/wire/moves", json={"article": "retold", "story": None}).raise_for_status()
    client.post(f"/collections/wire/stories/{tennis}/merge", json={"into": bank}).raise_for_status()
    export_collection("wire", tmp_path / name, f"sqlite:///{tmp_path}/stories.db")
    [[parted], [joined]] = lessons_of(read_export(tmp_path / name), 0)
    assert (parted.a.text, parted.b.text, parted.label) == (FERRY_RETOLD["text"], FERRY["text"], False)
    assert (joined.a.text, joined.b.text, joined.label) == (TENNIS["text"], BANK["text"], True)
    assert joined.a.published.isoformat() == "2025-03-03"


def test_the_story_that_was_left_is_followed_through_merges(tmp_path):
    rows = [
        row("moved", "new", (1, "move", "a", "new")),
        row("stayed", "c", (2, "merge", "a", "b"), (3, "merge", "b", "c")),
    ]
    assert taught_pairs(tmp_path, rows) == [{("moved", "stayed", False)}]


def test_a_reversed_move_teaches_the_stories_as_they_are_now(tmp_path):
    rows = [row("home", 1), row("away", 2), row("back", 1, (1, "move", 1, 2), (2, "move", 2, 1))]
    assert set.union(*taught_pairs(tmp_path, rows)) == {("back", "home", True), ("back", "away", False)}


def test_articles_split_off_together_belong_together(tmp_path):
    rows = [row("rest", 1), row("a", 2, (1, "move", 1, 2)), row("b", 2, (1, "move", 1, 2))]
    [lesson] = taught_pairs(tmp_path, rows)
    assert {("a", "b", True), ("a", "rest", False), ("b", "rest", False)} <= lesson


def test_stored_text_is_not_cleaned_again(tmp_path):
    title = "Use the <script> tag &amp; then reload"
    assert taught_pairs(tmp_path, [row("other", 1), row(title, 1, (1, "merge", 2, 1))]) == [
        {(title, "other", True)}
    ]


def test_a_collection_of_lone_articles_still_shows_what_is_usual(tmp_path):
    rows = [row(f"Council approves plan {n}", n) for n in range(40)] + [
        row("Plan passes", 0, (1, "merge", 99, 0))
    ]
    pairs = untouched_pairs(read_export(export(tmp_path / "export.jsonl", rows)), 0)
    assert len(pairs) >= 40 and not any(pair.label for pair in pairs)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([row("a", 1), row("b", 1)], "no moves or merges"),
        ([row("a", 1, (1, "move", 2, 1))], "are all gone"),
        ([row("a", 1), FERRY], "line 2: story: Field required"),
        ([row("a", 1, (1, "swap", 2, 1))], "line 1: corrections.0.kind"),
        ([row("", 1)], "neither a title nor a text"),
    ],
)
def test_an_unusable_export_is_refused_with_the_cause(tmp_path, rows, cause):
    with pytest.raises(InputError, match=cause):
        learn_from_corrections("news", export(tmp_path / "export.jsonl", rows), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("count", "after", "verdict"),
    [(29, True, "Too few corrections to judge"), (30, True, "is a gain"), (30, False, "no clear gain")],
)
def test_the_verdict_needs_enough_corrections(count, after, verdict):
    outcome = Outcome.of(np.arange(count), np.zeros(count, bool), np.full(count, after))
    assert verdict in outcome.report("") and outcome.is_gain == (verdict == "is a gain")


def test_a_gain_that_overturns_the_usual_pairs_is_not_kept():
    lessons = np.concatenate([np.arange(30), np.full(100, -1)])
    outcome = Outcome.of(lessons, before=lessons < 0, after=np.arange(130) < 125)
    assert "overturns" in outcome.report("") and not outcome.is_gain


def follow_up(number):
    """Two pieces of news about one firm: one desk files them together, and another apart."""
    rng = random.Random(number)
    firm = " ".join(
        "".join(rng.choice("bdklmrstv") + rng.choice("aeiou") for _ in range(3)).title() for _ in "ab"
    )
    first = rng.choice(["opens a depot in the north", "wins a rail contract", "recalls its kettles"])
    later = rng.choice(["chief resigns after audit", "staff vote to strike", "sued by former supplier"])
    return f"{firm} {first}", f"{firm} {later}"


def firm_of(number):
    return " ".join(follow_up(number)[0].split()[:2])


@contextmanager
def judge_of(folder):
    bundle = load_bundle(find_bundle(folder))
    with open_embedders(bundle.encoders, "cpu") as embedders:
        yield Judge.of(Scorer(bundle, embedders, Cache(0)))


def read(judge, titles):
    return Reading.of_many(judge.scorer, [Article.of(title) for title in titles])


def probabilities(folder, pairs):
    with judge_of(folder) as judge:
        return judge.weigh([tuple(read(judge, pair)) for pair in pairs])["probability"]


def follow_up_export(path, count, together=True):
    rows = []
    for n in range(count):
        first, later = follow_up(n)
        correction = (n, "merge", f"old {n}", n) if together else (n, "move", n, f"new {n}")
        rows += [row(first, n), row(later, correction[-1], correction)]
    return export(path / "export.jsonl", rows)


@pytest.mark.parametrize(("base", "part"), [("news", "story"), (str(RELEASED_BUNDLE), "hybrid")])
def test_a_desks_habit_is_learnt_for_new_stories_and_the_rest_is_kept(tmp_path, base, part):
    unseen = [follow_up(n) for n in range(200, 220)]
    before = probabilities(base, unseen)
    together = np.median(before) < load_bundle(find_bundle(base)).task("granular").settings.hybrid.threshold
    outcomes = learn_from_corrections(
        base, follow_up_export(tmp_path, 150, together), tmp_path / "desk", "cpu"
    )
    assert outcomes.keys() == {part} and outcomes[part].is_gain
    rise = np.median(probabilities(tmp_path / "desk", unseen) - before)
    assert rise > 0 if together else rise < 0
    usual = [
        (FERRY["title"], "212 aboard as ferry Solveig is grounded at Kestrel Point"),
        (FERRY["title"], BANK["title"]),
    ]
    assert np.diff(probabilities(tmp_path / "desk", usual)) < -0.3
    old, new = (
        load_bundle(find_bundle(each)).task("granular").to_files() for each in (base, tmp_path / "desk")
    )
    changed = {name.removesuffix(".ubj") for name in old if old[name] != new[name]}
    assert changed - {"fast"} == {part}


def test_moves_within_stories_teach_developments(tmp_path):
    def titles(number):
        firm = firm_of(number)
        return [f"{firm} wins a rail contract", f"{firm} shares jump on rail contract"]

    rows = []
    for n in range(100):
        first, later = titles(n)
        rows += [
            row(first, n) | {"development": "a"},
            row(later, n, (n, "move", n, n)) | {"development": "b"},
        ]
    outcomes = learn_from_corrections(
        "news", export(tmp_path / "export.jsonl", rows), tmp_path / "desk", "cpu"
    )
    assert outcomes.keys() == {"development"}
    for folder, expected in (("news", [0, 0]), (tmp_path / "desk", [0, 1])):
        with judge_of(folder) as judge:
            assert develop(judge, read(judge, titles(200))) == expected


def test_too_few_corrections_change_nothing_and_none_needs_torch(tmp_path):
    script = (
        "import sys, pathlib;"
        "from samestory_training.corrections.learning import learn_from_corrections as learn;"
        "print(learn(sys.argv[1], *map(pathlib.Path, sys.argv[2:]), 'cpu'));"
        "assert 'torch' not in sys.modules"
    )
    paths = [RELEASED_BUNDLE, follow_up_export(tmp_path, 2), tmp_path / "desk"]
    result = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True, cwd=ROOT)
    assert result.returncode == 0, result.stderr
    desk = load_bundle(tmp_path / "desk").task("granular")
    assert desk.to_files() == load_bundle(RELEASED_BUNDLE).task("granular").to_files()
    assert desk.settings.metrics["corrections"]["hybrid"]["corrections"] == 2


def test_a_correction_outweighs_a_like_pair_that_was_left_alone(tmp_path):
    rows = []
    for n in range(400):
        firm = firm_of(n)
        first, later = f"{firm} wins a rail contract", f"{firm} chief resigns after audit"
        rows += [row(first, n), row(later, -n, (n, "move", n, -n)) if n % 20 < 9 else row(later, n)]
    edited = export(tmp_path / "export.jsonl", rows)
    before, after = learn_from_corrections("news", edited, tmp_path / "desk", "cpu")["story"].corrected
    assert before < 0.5 < after
