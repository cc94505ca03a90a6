"""The articles that are worth grouping again after an arrival: a bounded sample of the stories around it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import Connection, Double, bindparam, select

from app.records.dates import DAY, Published
from app.store.choosing import Choice
from app.store.schema import articles, lookup_key
from app.store.stored import Member, Members

# On validation articles, more of any of these gained nothing.
_PARTNERS = 3
_NEAR_ARTICLES = 16
_NEAR_SHARE = 0.3  # of the threshold
_LATEST, _OTHERS = 12, 20  # of each story's originals
_MEMBERS_READ = 500
_AT_ONE_ADDRESS = 16
_ORIGINALS = (
    select(*articles.c["key", "digest"])
    .where(articles.c.story == bindparam("story"), articles.c.copy_of.is_(None))
    .where(articles.c.starts.between(bindparam("earliest", type_=Double) - DAY, bindparam("latest")))
    .order_by(articles.c.starts.desc(), articles.c.key.desc())
    .limit(_MEMBERS_READ)
)
_KEYS = select(*articles.c["id", "key"]).where(
    articles.c.collection == bindparam("collection"), articles.c.id.in_(bindparam("ids", expanding=True))
)


@dataclass
class Neighbourhood:
    """Of articles and not of stories, since those change as one neighbourhood after another is regrouped."""

    window: Published
    arrived: list[str] = field(default_factory=list)
    matched: list[str] = field(default_factory=list)
    near: dict[str, float] = field(default_factory=dict)  # in other stories, with their probabilities

    def sample(self, connection: Connection, collection: int, members: Members) -> list[Member]:
        """In order of arrival. A copy is left to follow its cover."""
        near = [each for each, _ in Counter(self.near).most_common(_NEAR_ARTICLES)]
        ids = [*self.arrived, *self.matched, *near]
        keys: dict[str, int] = dict(connection.execute(_KEYS, {"collection": collection, "ids": ids}).all())
        found = members.read(keys[each] for each in ids if each in keys)
        own = {each.story for each in found if each.id in self.arrived}
        partners = list(dict.fromkeys(each.story for each in found if each.story not in own))
        stories = {*own, *partners[:_PARTNERS]}
        chosen = [each.copy_of or each.key for each in found if each.story in stories]
        for story in stories:
            values = {"story": story, "earliest": self.window.start, "latest": self.window.end}
            rows = connection.execute(_ORIGINALS, values).all()
            # The lowest digests are an even sample that seldom changes, so its pairs are remembered.
            others = sorted(rows[_LATEST:], key=lambda row: row.digest)[:_OTHERS]
            chosen += [row.key for row in (*rows[:_LATEST], *others)]
        addresses = {key for each in members.read(chosen) if (key := lookup_key(each.reading.address))}
        chosen += [
            x.key for pages in members.at_addresses(addresses, _AT_ONE_ADDRESS).values() for x in pages
        ]
        return [each for each in members.read(sorted(chosen)) if each.story in stories and not each.is_adrift]


def neighbourhoods_of(choices: Iterable[Choice], threshold: float) -> list[Neighbourhood]:
    """One for each story that was joined, or begun near another."""
    around: dict[int, Neighbourhood] = {}
    for probe, match, _ in choices:
        found = around.setdefault(probe.own.story, Neighbourhood(probe.window))
        start, end = min(found.window.start, probe.window.start), max(found.window.end, probe.window.end)
        found.window = Published(start, end)
        found.arrived.append(probe.own.id)
        found.matched += [match.member.id] if match else []
        for other, scored in probe.matches.items():
            is_near = scored.probability >= _NEAR_SHARE * threshold and not other.is_adrift
            if is_near and other.story != probe.own.story:
                found.near[other.id] = max(found.near.get(other.id, 0), scored.probability)
    return [each for each in around.values() if each.matched or each.near]
