"""Chooses a development for each article that a plan brings into a story."""

from collections import defaultdict
from collections.abc import Mapping

from sqlalchemy import Connection, select

from samestory.collection.db import finding
from samestory.collection.db.schema import articles
from samestory.collection.editing.developing import Developing
from samestory.collection.index.members import Members
from samestory.collection.ingest.deliveries import Sent
from samestory.scoring.judge import Judge
from samestory.stories.live.matching import Probe
from samestory.stories.live.members import Member, Plan, is_stored

_LARGEST_COMPARED = 128  # originals; a larger story that is absorbed keeps its developments as they are


def choose_developments(
    connection: Connection, members: Members, judge: Judge, plan: Plan, arrivals: Mapping[Probe, Sent]
) -> Developing:
    developing = Developing(connection, members, judge)
    _follow_names(connection, members.collection.key, developing, plan, arrivals)
    coming: dict[int, list[int]] = defaultdict(list)
    loose: dict[int, list[Member]] = defaultdict(list)
    parts: dict[int, list[int]] = defaultdict(list)  # the large stories that each absorbs
    for key, place in plan.places.items():
        if key not in developing.chosen and (is_stored(key) or not place.copy_of):
            coming[place.story].append(key)
    for story, survivor in plan.absorbed.items():
        # Two stories that turn out to be one have often told the same news.
        own = select(articles.c.key).where(articles.c.story == story, articles.c.copy_of.is_(None))
        keys = connection.scalars(own.limit(_LARGEST_COMPARED + 1)).all()
        if len(keys) > _LARGEST_COMPARED:
            parts[survivor].append(story)
        else:
            coming.setdefault(survivor, [])
            loose[survivor] += members.read(key for key in sorted(keys) if key not in plan.places)
    likely: dict[int, list[Member]] = defaultdict(list)
    for probe in arrivals:
        likely[plan.places[probe.own.key].story] += [each.member for each in probe.nearby]
    developing.expect(filter(is_stored, coming))
    for story, keys in coming.items():
        stories = list(filter(is_stored, [story, *parts[story]]))
        if story in plan.untouched:
            loose[story] += developing.slight(story, likely[story], plan.places)
        developing.choose(stories, members.read(sorted(keys)), likely[story], plan.places, loose[story])
    for key, place in plan.places.items():
        if place.copy_of and not is_stored(key):
            [original] = members.read([place.copy_of])
            developing.chosen[key] = developing.chosen.get(original.key, original.development)
    return developing


def _follow_names(
    connection: Connection,
    collection: int,
    developing: Developing,
    plan: Plan,
    arrivals: Mapping[Probe, Sent],
) -> None:
    """A name that another story has, as when each story counts its own from 1, gets the story's too."""
    found: dict[tuple[str, int], int] = {}
    taken: set[str] = set()
    for probe, sent in arrivals.items():
        story = plan.places[probe.own.key].story
        if not sent.development:
            continue
        for name in (sent.development, f"{sent.story}.{sent.development}"):
            if (name, story) not in found and name not in taken:
                taken.add(name)
                stored = finding.find_development(connection, collection, name)
                found[name, stored.story if stored else story] = (
                    stored.key if stored else developing.new(name)
                )
            if (name, story) in found:
                developing.chosen[probe.own.key] = found[name, story]
                break
