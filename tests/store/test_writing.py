import random
from contextlib import closing, contextmanager
from copy import copy

import pytest
from sqlalchemy import event

from app.encoding.cache import Cache
from app.scoring.analyser import Analyser
from app.store import suggestions, writing
from app.store.database import Database
from app.store.store import Store
from app.stories.judge import Judge
from tests.news import FERRY, FERRY_REPRINT, FERRY_RETOLD, FOSSIL, STRIKE, made_up_words, unrelated


def headlines(count, seed):
    """Of three events, with repeats, shared addresses and dates in no order."""
    chance = random.Random(seed)
    events = [each["title"].split() for each in (FERRY, STRIKE, FOSSIL)]
    return [
        {
            "id": str(number),
            "title": " ".join(word for word in chance.choice(events) if chance.random() < 0.8),
            "published": f"2025-03-{chance.randint(1, 12):02}" + chance.choice(["", "T09:30Z"]),
            "url": f"https://news.example/2025/piece-{chance.randrange(4 * count)}.html",
        }
        for number in range(count)
    ]


def answers(placements):
    names = {}
    return [vars(each) | {"story": names.setdefault(each.story, each.id)} for each in placements]


def test_a_list_gets_the_answers_that_one_article_at_a_time_gets(store, monkeypatch):
    monkeypatch.setattr("app.store.index._POSTINGS_PER_SIDE", 4)
    records = headlines(70, 0)
    singly = [store.add("singly", [each])[0][0] for each in records]
    listed = store.add("listed", records[:25])[0] + store.add("listed", records[25:])[0]
    assert answers(listed) == answers(singly)
    assert {each.relation for each in listed} == {"new", "copy", "same_event"}


def test_a_hundred_articles_take_few_statements_and_are_scored_outside_the_lock(store, monkeypatch):
    records, statements, under_lock, weigh = headlines(130, 1), [], [], Judge.weigh
    store.engine.scorer().cache.clear()  # verdicts left by another test would leave nothing to score
    store.add("wire", records[:30])
    event.listen(store.database.engine, "before_cursor_execute", lambda *about: statements.append(about[2]))
    writers = store.database._writers._line
    monkeypatch.setattr(Judge, "weigh", lambda *given: under_lock.append(bool(writers)) or weigh(*given))
    undated = [each | {"published": None} for each in records[30:]]
    store.add("wire", undated)
    assert len(statements) < 40 and 0 < len(under_lock) < 10 and not any(under_lock)
    statements.clear()
    assert {each.status for each in store.add("wire", undated)[0]} == {"unchanged"}
    assert len(statements) < 15


def test_an_edit_counts_for_the_articles_after_it_in_its_list(store):
    store.add("wire", [STRIKE])
    records = [FERRY, FOSSIL | {"id": "strike"}, FOSSIL, FERRY, {"id": "fossil", "source": "Wire"}]
    ferry, edited, fossil, *again = store.add("wire", records)[0]
    assert (edited.status, fossil.story, fossil.copy_of) == ("updated", edited.story, "strike")
    assert [(x.status, x.story) for x in again] == [("unchanged", ferry.story), ("unchanged", edited.story)]


@pytest.fixture
def meanwhile(store, database_url, monkeypatch):
    """Has another process act between the next draft and its commit."""
    locked, actions = writing.Writer._locked, []

    @contextmanager
    def interrupted(self):
        if actions:
            with closing(Database(database_url)) as database:
                actions.pop()(Store(database, store.engine))
        with locked(self) as ledger:
            yield ledger

    monkeypatch.setattr(writing.Writer, "_locked", interrupted)
    return actions.append


def test_a_draft_gives_way_to_what_another_process_wrote(store, meanwhile):
    meanwhile(lambda other: other.add("wire", [FERRY]))
    assert store.add("wire", [STRIKE, FERRY_REPRINT])[0][1].copy_of == "ferry"
    meanwhile(lambda other: other.delete_article("wire", "fossil", suppress=True))
    assert store.add("wire", [FOSSIL])[0][0].status == "suppressed"
    meanwhile(lambda other: other.delete_article("wire", "strike"))
    assert store.add("wire", [STRIKE | {"id": "again"}, *unrelated(2)])[0][0].relation == "new"


def test_stored_headlines_are_not_embedded_again_after_a_restart(store, monkeypatch):
    titles = [f"{each['title']} at {word}" for each in (FERRY, FERRY_RETOLD) for word in made_up_words(1, 2)]
    store.configure("wire", {"method": "hybrid"})
    first = store.add("wire", [{"id": each, "title": each} for each in titles])[0]
    scorer, store.engine = copy(store.engine.scorer()), copy(store.engine)
    scorer.cache, store.engine.scorers = Cache(1 << 20), {"news": scorer}
    monkeypatch.setattr(Analyser, "_embed", lambda *_: pytest.fail("a stored headline was embedded"))
    assert suggestions.suggestion_page(store, "wire", 10, "")["unreviewed"] == 0
    assert len({each.story for each in first}) < len(titles)
