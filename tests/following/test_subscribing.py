"""A feed reader that is not ours follows what `follow` stores."""

import pytest

from benchmarks.parts.subscriber import subscribed
from samestory.collection import Filter, Listing, WatchFilter
from tests.following.test_guide import ARTICLES, publish

FEEDS = ("/collections/news/feed.atom", "/collections/news/watches/all/feed.atom")


@pytest.mark.slow
def test_with_the_read_key_it_shows_each_piece_of_news_once(desk, site, sqlite_url):
    desk.collection.save_watch("all", WatchFilter())
    with subscribed(sqlite_url, *FEEDS) as subscriber:
        for count in range(3, len(ARTICLES) + 1, 3):
            desk.now += 900
            desk.poll(*publish(site, ARTICLES[:count]))
            subscriber.poll()
    news = len(desk.collection.developments(Listing(Filter())).items)
    assert len(desk.stored()) == len(ARTICLES) > news
    assert [subscriber.counts(each) for each in FEEDS] == [(news, 0)] * 2
