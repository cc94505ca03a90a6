import random
from contextlib import closing, contextmanager
from copy import copy

import pytest
from sqlalchemy import event

from samestory.collection import Collection
from samestory.collection.db.database import Database
from samestory.collection.ingest import writing
from samestory.collection.store import Store
from samestory.encoding.cache import Cache
from samestory.scoring.analyser import Analyser
from samestory.scoring.judge import Judge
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
    # A list's developments are chosen with all its articles in view.
    second_level = {"development": None, "repeats": None}
    return [
        vars(each) | {"story": names.setdefault(each.story, each.id)} | second_level for each in placements
    ]


def test_a_list_gets_the_answers_that_one_article_at_a_time_gets(store, monkeypatch):
    monkeypatch.setattr("samestory.collection.index.postings._POSTINGS_PER_SIDE", 4)
    records = headlines(70, 0)
    for name in ("singly", "listed"):
        Collection(store, name).configure(auto_merge=False)
    singly = [Collection(store, "singly").add([each]).outcomes[0] for each in records]
    listed = (
        Collection(store, "listed").add(records[:25]).outcomes
        + Collection(store, "listed").add(records[25:]).outcomes
    )
    assert answers(listed) == answers(singly)
    assert {each.relation for each in listed} == {"new", "copy", "same_event"}


# Developments add one for each story, and regrouping a few for each that it reads or moves.
@pytest.mark.parametrize(("auto_merge", "most"), [(False, 60), (True, 130)])
def test_a_hundred_articles_take_few_statements_and_are_scored_outside_the_lock(
    store, monkeypatch, auto_merge, most
):
    Collection(store, "wire").configure(auto_merge=auto_merge)
    records, statements, under_lock, weigh = headlines(130, 1), [], [], Judge.weigh
    store.engine.scorer().cache.clear()  # verdicts left by another test would leave nothing to score
    Collection(store, "wire").add(records[:30])
    event.listen(store.database.engine, "before_cursor_execute", lambda *about: statements.append(about[2]))
    writers = store.database._writers._line
    monkeypatch.setattr(Judge, "weigh", lambda *given: under_lock.append(bool(writers)) or weigh(*given))
    undated = [each | {"published": None} for each in records[30:]]
    Collection(store, "wire").add(undated)
    assert len(statements) < most and 0 < len(under_lock) < 10 and not any(under_lock)
    statements.clear()
    assert {each.status for each in Collection(store, "wire").add(undated).outcomes} == {"unchanged"}
    assert len(statements) < 15


def test_an_edit_counts_for_the_articles_after_it_in_its_list(store):
    Collection(store, "wire").add([STRIKE])
    records = [FERRY, FOSSIL | {"id": "strike"}, FOSSIL, FERRY, {"id": "fossil", "source": "Wire"}]
    ferry, edited, fossil, *again = Collection(store, "wire").add(records, replace=True).outcomes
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
    meanwhile(lambda other: Collection(other, "wire").add([FERRY]))
    assert Collection(store, "wire").add([STRIKE, FERRY_REPRINT]).outcomes[1].copy_of == "ferry"
    meanwhile(lambda other: Collection(other, "wire").delete_article("fossil", suppress=True))
    assert Collection(store, "wire").add([FOSSIL]).outcomes[0].status == "suppressed"
    meanwhile(lambda other: Collection(other, "wire").delete_article("strike"))
    assert (
        Collection(store, "wire").add([STRIKE | {"id": "again"}, *unrelated(2)]).outcomes[0].relation == "new"
    )


def test_stored_headlines_are_not_embedded_again_after_a_restart(store, monkeypatch):
    titles = [f"{each['title']} at {word}" for each in (FERRY, FERRY_RETOLD) for word in made_up_words(1, 2)]
    store.configure("wire", {"method": "hybrid"})
    first = Collection(store, "wire").add([{"id": each, "title": each} for each in titles]).outcomes
    scorer, store.engine = copy(store.engine.scorer()), copy(store.engine)
    scorer.cache, store.engine.scorers = Cache(1 << 20), {"news": scorer}
    monkeypatch.setattr(Analyser, "_embed", lambda *_: pytest.fail("a stored headline was embedded"))
    assert Collection(store, "wire").suggestions(10).unreviewed == 0
    assert len({each.story for each in first}) < len(titles)
