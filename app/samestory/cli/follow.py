"""samestory follow"""

import time
from contextlib import closing
from typing import Annotated

import typer

from samestory.cli.options import DatabaseOption, DeviceOption, ModelsOption
from samestory.errors import InputError, UnavailableError
from samestory.progress import say

_YEAR_MINUTES = 525_600


def follow(
    collection: Annotated[str, typer.Argument(metavar="COLLECTION")],
    feeds: Annotated[
        list[str], typer.Argument(metavar="FEED...", help="A URL, an OPML file, or a file of URLs.")
    ],
    every: Annotated[float, typer.Option(metavar="MINUTES", help="From one poll to the next.")] = 15,
    once: Annotated[bool, typer.Option("--once", help="Poll once and stop, as from cron.")] = False,
    database: DatabaseOption = None,
    models: ModelsOption = None,
    device: DeviceOption = None,
) -> None:
    """Poll RSS and Atom feeds into a collection. It can be stopped at any time."""
    from samestory.collection import Collection, Database, Store, check_name, kept_up
    from samestory.following.feeds import Feeds
    from samestory.following.fetching import Limits
    from samestory.following.polling import Follower
    from samestory.scoring.engine import Engine
    from samestory.settings import read_settings

    check_name(collection)
    if not 0 < every <= _YEAR_MINUTES:
        raise InputError("invalid_option", f"--every must be over 0, and at most {_YEAR_MINUTES:,} minutes")
    settings = read_settings(database=database, models=models, device=device)
    named = Feeds(feeds, say)
    with closing(Database(settings.database)) as opened, closing(Engine.for_stories(settings)) as engine:
        store = Store(opened, engine, settings.max_article_chars)
        follower = Follower(Collection(store, collection), named, every * 60, Limits(), say)
        with kept_up(store):
            if once:
                typer.echo(tally := follower.once())
                if not (tally.feeds["changed"] or tally.feeds["unchanged"]):
                    raise UnavailableError("no_feed_read", "no feed could be read")
                return
            say(f"following {len(named.current()):,} feeds every {every:g} min; Ctrl-C stops")
            with closing(follower.forever()) as tallies:
                for tally in tallies:
                    if tally.feeds:
                        typer.echo(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {tally}")
