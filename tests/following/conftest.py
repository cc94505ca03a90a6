from contextlib import closing

import pytest

from samestory.collection import Collection, Database, Filter, Paging, Store
from samestory.following.feeds import Feeds
from samestory.following.fetching import Limits
from samestory.following.polling import Follower


class Desk:
    """A collection, a clock that can be moved, and what `follow` has said."""

    def __init__(self, database, engine):
        self.now, self.said = 1_750_000_000.0, []  # 15 June 2025
        self.collection = Collection(Store(database, engine, clock=lambda: self.now), "news")

    def follower(self, *feeds, **limits):
        named = Feeds(list(map(str, feeds)), self.said.append)
        return Follower(self.collection, named, 900, Limits(**limits), self.said.append)

    def poll(self, *feeds, **limits):
        """Each time as a new process would."""
        return self.follower(*feeds, **limits).once()

    def stored(self, field="title"):
        return [getattr(each, field) for each in self.collection.articles(Filter(), Paging(1000)).items]


@pytest.fixture
def desk(engine, request):
    """On SQLite, or on both databases for a test that asks for `database_url`."""
    url = request.getfixturevalue("database_url" if "database_url" in request.fixturenames else "sqlite_url")
    with closing(Database(url)) as database:
        yield Desk(database, engine)
