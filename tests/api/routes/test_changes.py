from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import func, select

from samestory.collection.db.schema import changes
from samestory.collection.editing.retention import sweep
from samestory.records.dates import DAY
from tests.calls import WIRE, Mirror, add, merge, refusal
from tests.news import FERRY, FERRY_REPRINT, STRIKE, unrelated
from tests.servers import wait_for


def read(api, cursor="", **options):
    return api.get(f"{WIRE}/changes", params={"cursor": cursor, **options})


def travel(api, days):
    store = api.app.state.service.collections.store
    later = store.clock() + days * DAY
    store.clock = lambda: later
    sweep(store.database, later)
    with store.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(changes))


def test_each_change_is_told_in_order(api):
    first, _, last = add(api, FERRY, FERRY_REPRINT, STRIKE)
    ferry, strike = first["story"], last["story"]
    cursor = read(api).json()["next_cursor"]
    add(api, FERRY, STRIKE)
    assert read(api, cursor).json().items() >= {"items": [], "more": False}.items()
    merge(api, strike, ferry)
    api.delete(f"{WIRE}/articles/ferry")
    moved = {"kind": "article", "deleted": False, "story": ferry, "repeats": None, "copy_of": None}
    assert read(api, cursor).json()["items"] == [
        moved | {"id": "strike", "development": last["development"], "relation": "new"},
        {"kind": "story", "id": strike, "ended": True, "merged_into": ferry},
        {"kind": "article", "id": "ferry", "deleted": True},
        {"kind": "story", "id": ferry, "ended": False, "representative": "ferry-reprint"},
        moved | {"id": "ferry-reprint", "development": first["development"], "relation": "same_event"},
    ]


def test_full_adds_the_article_as_it_is_now(api):
    add(api, FERRY, STRIKE)
    add(api, {"id": "ferry", "metadata": {"desk": 1}})
    api.delete(f"{WIRE}/articles/strike")
    items = [each for each in read(api, full=True).json()["items"] if each["kind"] == "article"]
    ferry = api.get(f"{WIRE}/articles/ferry").json()
    assert [each["article"] for each in items] == [ferry, None, ferry, None]


def test_a_waiting_reader_is_answered_by_the_next_write_and_holds_no_connection(api):
    add(api, FERRY)
    cursor, service = read(api).json()["next_cursor"], api.app.state.service
    with ThreadPoolExecutor(1) as background:
        waiting = background.submit(read, api, cursor, wait=30)
        wait_for(
            lambda: (
                service.waiting_room.waiters
                and not service.collections.store.database.engine.pool.checkedout()
            )
        )
        add(api, STRIKE)
        assert waiting.result().json()["items"][-1]["id"] == "strike"


def test_the_log_shrinks_to_the_collection_and_old_cursors_are_refused(api):
    add(api, FERRY, STRIKE)
    idle, follower = read(api).json()["next_cursor"], Mirror()
    for number in range(5):
        add(api, {"id": "ferry", "metadata": {"edit": number}})
    api.delete(f"{WIRE}/articles/strike")
    assert travel(api, 20) == 4  # the article, its story and the two deletions
    assert [each["id"] for each in read(api, idle).json()["items"] if each["kind"] == "article"] == [
        "ferry",
        "strike",
    ]
    follower.assert_follows(api)
    assert travel(api, 20) == 2
    api.put(WIRE, json={"changes_days": 365})
    assert refusal(read(api, idle)) == (410, "cursor_expired")
    follower.assert_follows(api)
    Mirror().assert_follows(api)


def test_a_cursor_does_not_outlive_its_collection(api):
    add(api, FERRY)
    cursor = read(api).json()["next_cursor"]
    api.delete(WIRE)
    add(api, *unrelated(3))
    assert refusal(read(api, cursor)) == (410, "cursor_expired")
    assert refusal(read(api, "7")) == (422, "invalid_cursor")
    assert refusal(read(api, wait=31)) == (422, "invalid_request")


def test_a_reader_misses_nothing_among_several_writers(make_client, postgres_url):
    replicas, follower = [make_client(database=postgres_url) for _ in range(3)], Mirror()
    replicas[0].put(WIRE)

    def write(number):
        for article in unrelated(12, f"writer{number}"):
            add(replicas[number], article, to=WIRE)
            add(replicas[number], article, to=f"/collections/own{number}")
        replicas[number].delete(f"{WIRE}/articles/writer{number}-0")

    with ThreadPoolExecutor(3) as writers:
        writing = [writers.submit(write, number) for number in range(3)]
        while not all(each.done() for each in writing):
            follower.catch_up(lambda cursor: read(replicas[0], cursor, wait=0.05).json())
    follower.assert_follows(replicas[0])
    assert len(follower.articles) == 33


def test_a_reader_can_start_from_now(api):
    add(api, FERRY)
    page = read(api, "latest", wait=30).json()
    assert (page["items"], page["more"]) == ([], False)
    add(api, FERRY_REPRINT)
    assert [each["id"] for each in read(api, page["next_cursor"]).json()["items"]] == ["ferry-reprint"]
