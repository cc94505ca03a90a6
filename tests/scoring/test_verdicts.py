import html
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samestory.encoding.cache import Cache
from samestory.errors import InputError
from samestory.scoring.scorer import Scorer
from samestory.scoring.verdicts import Question, analyse_pair, verdicts
from tests.articles import BANK, FERRY, FERRY_RETOLD, FOOTBALL, OTHER_FERRY, TENNIS

UNLISTED_BOILERPLATE = (
    "The Fenwick Packet has served the five dales from its Mill Yard works since 1902. Bound volumes may be "
    "consulted at Fenwick library by appointment. Grain prices and tide tables appear each market day."
)
QUESTIONS = [Question("granular", method) for method in ("hybrid", "fast", "paper")]
QUESTIONS += [Question("abstract", method) for method in ("hybrid", "paper")]
any_text = st.text(st.characters(exclude_categories=()), max_size=200)
articles = (
    st.sampled_from([FERRY, FERRY_RETOLD, BANK])
    | any_text
    | st.fixed_dictionaries({"title": any_text, "text": any_text})
)


@pytest.fixture(scope="module")
def ask(engine):
    def ask(a, b, task="granular", **options):
        scorer = engine.scorer()
        return verdicts(scorer, [analyse_pair(scorer, task, a, b)], Question(task, **options))[0]

    return ask


def wrapped(article):
    return {**article, "text": f"{UNLISTED_BOILERPLATE}\n{article['text']}"}


@pytest.mark.parametrize("method", ["hybrid", "fast"])
@pytest.mark.parametrize(
    ("other", "relation"),
    [
        (FERRY, "copy"),
        (
            {"title": FERRY["title"] + " - Coast Echo", "text": FERRY["text"][:170] + "… [+1381 chars]"},
            "copy",
        ),
        ({"text": FERRY["text"].replace(" on Monday", " Monday") + " Reporting by Al Dunn."}, "copy"),
        (FERRY_RETOLD, "same_event"),
        (OTHER_FERRY, "different"),
        (BANK, "different"),
    ],
)
def test_relations(ask, other, relation, method):
    assert ask(FERRY, other, method=method)["relation"] == relation


@pytest.mark.parametrize("text", ["Fog", "東京で地震", "x" * 5000])
def test_any_text_is_a_copy_of_itself(ask, text):
    assert ask(text, text)["relation"] == "copy"


@pytest.mark.parametrize("text", ["Breaking news", "the and of", "7"])
def test_words_that_name_no_event_link_nothing_as_in_a_batch(ask, text):
    assert ask(text, text)["relation"] == "different"


@pytest.mark.parametrize("other", [FERRY_RETOLD, OTHER_FERRY, BANK])
def test_markup_and_shared_boilerplate_change_nothing(ask, other):
    clean = ask(FERRY, other)["probability"]
    marked_up = {**other, "text": f"<div><p>{html.escape(other['text'])}</p><script>ads()</script></div>"}
    assert ask(FERRY, marked_up)["probability"] == clean
    assert ask(wrapped(FERRY), wrapped(other))["probability"] == pytest.approx(clean, abs=0.02)
    assert ask(FERRY, {key: text.upper() for key, text in other.items()})["similar"] == (
        other is FERRY_RETOLD
    )


def test_a_shared_lead_is_not_taken_for_boilerplate(ask):
    lead = FERRY["text"].partition(" Lifeboats")[0]
    update = {**FERRY_RETOLD, "text": f"{lead} {FERRY_RETOLD['text']}"}
    assert ask(FERRY, update)["scores"]["tfidf"] > ask(FERRY, FERRY_RETOLD)["scores"]["tfidf"]


def test_a_gap_lowers_the_probability_and_closeness_never_raises_it(ask):
    def probability(date, other=FERRY_RETOLD):
        return ask({**FERRY, "published": "2024-03-04"}, {**other, "published": date})["probability"]

    undated, *by_gap = map(probability, (None, "2024-03-04", "2024-03-06", "2024-03-20", "2022-01-01"))
    assert by_gap[0] == undated > by_gap[-1]
    assert all(nearer >= further for nearer, further in pairwise(by_gap))
    assert probability("2022-01-01", FERRY) == probability(None, FERRY)


def test_fast_skips_the_transformer_only_where_it_is_sure_of_this_threshold(ask):
    sure = ask(FERRY, BANK, method="fast")
    assert sure["scores"]["embedding"] is sure["scores"]["interpolated"] is None
    near = {"threshold": sure["probability"]}
    assert ask(FERRY, BANK, method="fast", **near)["probability"] == ask(FERRY, BANK, **near)["probability"]
    assert ask(FERRY, BANK, method="fast") == sure  # now with the embeddings cached


def test_topics(ask):
    reply = ask(FOOTBALL, TENNIS, "abstract")
    assert reply["similar"]
    assert [max(shares, key=shares.get) for shares in reply["topics"].values()] == ["sports", "sports"]
    assert set(reply["topics"]["a"]) == {
        "politics",
        "business",
        "technology",
        "entertainment",
        "sports",
        "science",
        "other",
    }
    assert sum(reply["topics"]["a"].values()) == pytest.approx(1, abs=1e-4)
    assert not ask(FOOTBALL, BANK, "abstract")["similar"]


def test_evidence_gives_the_text_that_was_read(ask):
    page = "<style>p { margin: 0 }</style><p>Fog &amp; <b>rain</b> in Aldwick.</p>"
    read = ask({"title": "Storm", "text": page}, FERRY, explain=True)["evidence"]["read"]
    assert read["a"] == {"title": "Storm", "text": "Fog & rain in Aldwick."}


def test_evidence_names_the_details(ask):
    evidence = ask(FERRY, OTHER_FERRY, explain=True)["evidence"]
    kinds = {
        key: {each["text"]: each["kind"] for each in evidence[key]} for key in ("shared", "only_a", "only_b")
    }
    assert kinds["only_a"].items() >= {"Solveig": "name", "212": "number", "Monday": "date"}.items()
    assert kinds["only_b"]["Maribel"] == "name"
    assert kinds["shared"]["aground"] == "word"
    weights = [each["weight"] for each in evidence["shared"]]
    assert weights == sorted(weights, reverse=True)
    assert sum(map(abs, evidence["contributions"].values())) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("article", "codes"),
    [
        (FERRY, []),
        ({"title": FERRY["title"]}, ["title_only"]),
        ("Ferry aground", ["short_text"]),
        (FERRY["text"] * 100, ["truncated"]),
        ({**FERRY, "published": "yesterday"}, ["bad_date"]),
        ({"title": "Morning briefing"}, ["title_only", "only_boilerplate"]),
        (
            "Die Fähre ist am Montag mit 212 Menschen auf Grund gelaufen und wird nicht vor Freitag frei",
            ["not_english"],
        ),
        ("Паром сел на мель в густом тумане у мыса в понедельник утром, никто не пострадал", ["not_english"]),
    ],
    ids=range(8),
)
def test_warnings(ask, article, codes):
    assert [(each["article"], each["code"]) for each in ask(BANK, article)["warnings"]] == [
        ("b", code) for code in codes
    ]


@settings(max_examples=150)
@given(articles, articles, st.sampled_from(QUESTIONS))
def test_any_text_scores_finitely_and_symmetrically(ask, a, b, question):
    try:
        reply = ask(a, b, question.task, method=question.method, explain=True)
    except InputError as error:
        assert error.code == "empty_article"
        return
    swapped = ask(b, a, question.task, method=question.method, explain=True)
    assert 0 <= reply["probability"] <= 1
    assert all(-1 <= score <= 1 for score in reply["scores"].values() if score is not None)
    assert reply["scores"]["embedding"] is not None or question.method == "fast"
    assert reply["similar"] == (reply["probability"] >= reply["threshold"])
    for field in ("probability", "scores", "relation"):
        assert reply.get(field) == swapped.get(field)
    assert reply["evidence"]["shared"] == swapped["evidence"]["shared"]
    assert reply["evidence"]["only_a"] == swapped["evidence"]["only_b"]


@settings(max_examples=15)
@given(st.lists(any_text.map("{} ferry".format), min_size=2, max_size=6), st.sampled_from(QUESTIONS))
def test_batch_companions_and_the_cache_change_nothing(engine, ask, texts, question):
    cached = engine.scorer()
    uncached = Scorer(
        cached.bundle,
        {task: engine.batchers[spec] for task, spec in cached.bundle.encoders.items()},
        Cache(0),
    )
    pairs = [(FERRY, FERRY_RETOLD), *pairwise(f"news {text}" for text in texts)]
    together = verdicts(uncached, [analyse_pair(uncached, question.task, *pair) for pair in pairs], question)
    for pair, reply in zip(pairs, together, strict=True):
        assert reply["scores"] == pytest.approx(
            ask(*pair, question.task, method=question.method)["scores"], abs=1e-4
        )
