"""The signs that stand beside the model, as a pair's reply shows them."""

from dataclasses import replace

import pytest

from samestory.boilerplate.outline import key_of
from samestory.scoring.scorer import Scorer
from samestory.scoring.verdicts import Question, analyse_pair, verdicts
from tests.news import FERRY
from tests.stories.feeds import FEEDS

LINK = "https://echo.example/news/ferry-runs-aground-4471"


@pytest.fixture(scope="module")
def ask(engine):
    def ask(a, b, bundle_format=2):
        shipped = engine.scorer()
        bundle = replace(shipped.bundle, format=bundle_format)
        scorer = Scorer(bundle, engine.batchers[bundle.encoder_of("granular")], shipped.cache)
        return verdicts(scorer, [analyse_pair(scorer, "granular", a, b)], Question("granular"))[0]

    return ask


def codes(reply):
    return {(each["article"], each["code"]) for each in reply["warnings"]}


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (f"{LINK}/?utm_source=rss", (1, "copy", "both")),
        (LINK.replace("4471", "4472"), (0, "different", None)),
        (FERRY | {"url": LINK}, (1, "same_event", None)),
        ({"title": "Worth a read", "text": LINK}, (1, "same_event", None)),
        (FERRY, (0, "different", None)),
    ],
)
def test_a_link_is_compared_as_an_address(ask, other, expected):
    reply = ask(LINK, other)
    assert (reply["probability"], reply["relation"], reply["redundant"]) == expected
    assert ("a", "only_link") in codes(reply)


def test_titles_decide_between_links_to_two_sites_or_to_a_home_page(ask):
    assert ask(FERRY | {"text": LINK}, FERRY | {"text": "https://packet.example/s/9"})["similar"]
    front = {"text": "https://echo.example/"}
    assert not ask(FERRY | front, {"title": "Lido to reopen after boiler repairs"} | front)["similar"]


@pytest.mark.parametrize("name", ["a Russian consent notice", "a template that quotes the title"])
def test_titles_that_disagree_over_one_text_show_a_template(ask, name):
    a, b, *_ = FEEDS[name][0]
    reply = ask(a, b)
    assert reply["probability"] == ask({"title": a["title"]}, {"title": b["title"]})["probability"]
    assert {("a", "template"), ("b", "template")} <= codes(reply)
    assert ("a", "template") not in codes(ask(a, b, bundle_format=1))


@pytest.mark.parametrize(
    ("name", "relation"),
    [
        ("advisories from one form", "different"),
        ("an update is no form", "same_event"),
        ("a wire story under each desk's headline", "copy"),
    ],
)
def test_one_text_under_related_titles(ask, name, relation):
    a, b, *_ = FEEDS[name][0]
    assert ask(a, b)["relation"] == relation


def test_a_title_weeks_later_is_no_copy_but_a_full_text_is(ask):
    def relation(article):
        return ask(article | {"published": "2026-03-02"}, article | {"published": "2026-03-27"})["relation"]

    assert relation(FERRY) == "copy" != relation({"title": FERRY["title"]})


@pytest.mark.parametrize(("tail", "redundant"), [("Aviara", "both"), ("Salvage Begins", "a")])
def test_over_one_text_the_source_tells_an_outlet_from_a_fact(ask, tail, redundant):
    other = FERRY | {"title": f"{FERRY['title']} - {tail}", "url": "https://www.aviara.example/s/1"}
    assert ask(FERRY, other)["redundant"] == redundant


def test_a_placeholder_names_no_event(ask):
    page = {"title": "This video is no longer available in your country"}
    reply = ask(page, page)
    assert (reply["probability"], reply["relation"]) == (0, "different")
    assert ("a", "only_boilerplate") in codes(reply)


def test_a_fact_beyond_what_scoring_reads_is_no_copy(ask):
    long = FERRY | {"text": " ".join(f"Lifeboat {number} took passengers off." for number in range(1200))}
    assert ask(long, long | {"text": f"{long['text']} The captain resigned."})["redundant"] == "a"


def test_a_passages_stored_key_never_changes():
    assert (
        key_of("Posted by /u/ann, 12 replies") == key_of("posted by /u/bo: 7 replies") == 13051513933638701929
    )
