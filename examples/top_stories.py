"""Poll RSS or Atom feeds into a collection, and print each hour's top stories without copies.

python examples/top_stories.py https://example.org/news.rss https://example.net/atom.xml
"""

import argparse
import os
import sys
import time
from datetime import UTC, datetime, timedelta
from itertools import islice

import httpx
from samestory_client import Client, Collection, InvalidRequestError, UnavailableError

HOUR = timedelta(hours=1)
TOP = 5


def poll(feed: str, client: Client, wire: Collection) -> set[datetime]:
    """Adds all of a feed, since a resend is harmless. Returns the hours that gained an article."""
    reply = httpx.get(feed, follow_redirects=True, timeout=30).raise_for_status()
    hours = set()
    for result in wire.add(client.read_file(reply.content).articles):
        if result.error:
            print(f"{feed}: item {result.position + 1}: {result.error.detail}", file=sys.stderr)
        elif result.id and result.status == "created":
            article = wire.article(result.id)
            hours.add(hour_of(article.published or article.arrived))
    return hours


def hour_of(moment: str) -> datetime:
    """The server's times are in UTC, and a bare date counts as its midnight."""
    return datetime.fromisoformat(moment[:13]).replace(tzinfo=UTC)


def print_digest(wire: Collection, hour: datetime) -> None:
    print(f"== {hour:%Y-%m-%d %H:%M} UTC")
    end = hour + HOUR
    for rank, story in enumerate(islice(wire.stories(since=hour, until=end, sort="sources"), TOP), 1):
        print(f"{rank}. {story.title} (sources: {(story.in_range or story).sources})")
        for article in wire.articles(story=story.id, since=hour, until=end):
            if article.copy_of is None:
                print(f"   {article.source}: {article.title} <{article.url}>")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Print each hour's top stories from RSS or Atom feeds.")
    parser.add_argument("feeds", nargs="+", metavar="FEED", help="a feed's URL")
    parser.add_argument("--url", default="http://localhost:8000", help="the samestory server")
    parser.add_argument("--collection", default="news")
    parser.add_argument("--every", type=float, default=300, metavar="SECONDS", help="between polls")
    parser.add_argument("--once", action="store_true", help="poll once, and print the present hour too")
    options = parser.parse_args()
    unprinted: set[datetime] = set()
    with Client(options.url, os.environ.get("SAMESTORY_API_KEY")) as client:
        wire = client.collection(options.collection)
        wire.configure()
        while True:
            for feed in options.feeds:
                try:
                    unprinted |= poll(feed, client, wire)
                except (httpx.HTTPError, InvalidRequestError, UnavailableError) as error:
                    print(f"{feed}: {error}", file=sys.stderr)  # the next poll tries again
            # An hour is printed once it is over, and again if an article for it comes late.
            for hour in sorted(unprinted):
                if options.once or hour + HOUR <= datetime.now(UTC):
                    print_digest(wire, hour)
                    unprinted.remove(hour)
            if options.once:
                return
            time.sleep(options.every)


if __name__ == "__main__":
    main()
