"""Whether a record whose id is taken is an edit of a stored article, or another article."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, select

from samestory.collection.db.lists import keys_for_each
from samestory.collection.db.schema import AnyRow, articles, lookup_key
from samestory.collection.db.state import State
from samestory.collection.index.members import Members
from samestory.collection.ingest.deliveries import Sent
from samestory.collection.reading.views import ARTICLES, rows_by_id
from samestory.errors import InputError
from samestory.scoring.judge import Judge
from samestory.scoring.reading import Reading, recurs
from samestory.stories.live.members import ALL_TIME
from samestory.stories.policy import bar_of

_LATEST_RIVALS = 8
_MOST_VERSIONS = 3  # of one article in one file
_CLAIMANTS = (
    f"SELECT key AS found FROM {articles.name} WHERE collection = :collection AND claim = listed.asked "
    f"ORDER BY key DESC LIMIT {_LATEST_RIVALS}"
)


@dataclass(frozen=True, eq=False)
class _Holder:
    """An article that came with the id: a stored one, or an earlier one of the list."""

    id: str
    digest: bytes
    sent: bytes | None
    address: int | None
    origin: AnyRow | Sent


class Identities:
    """For one snapshot, and the steps in their order."""

    def __init__(
        self, connection: Connection, collection: State, judge: Judge, steps: Sequence[Sent]
    ) -> None:
        self._judge, self._members = judge, Members(connection, collection, judge.scorer)
        loose = [each for each in steps if each.may_be_renamed]
        ids = {each.id for each in steps} | {x for each in loose for x in each.other_ids}
        self.rows = rows_by_id(connection, collection.key, ids)
        self.rows |= {row.id: row for row in _renamed(connection, collection.key, loose)}
        self._holders: dict[str, _Holder] = {}
        self._claimants: dict[int | None, list[_Holder]] = defaultdict(list)
        for row in sorted(self.rows.values(), key=lambda row: row.key):
            self._hold(_Holder(row.id, row.digest, row.sent, row.address, row), row.claim)
        self._count_clashes([each for each in loose if each.delivery.is_file and not each.arrival.fault])

    def note_new(self, step: Sent) -> None:
        self._hold(_holder_of(step), step.claim)

    def identified(self, step: Sent) -> Sent:
        """With the id of the article that it is, or with a free one. Raises InputError."""
        first, claim = self._holders.get(step.id), lookup_key(step.id)
        if step.delivery.replaces:
            return step
        rivals = self._claimants.get(claim, []) if step.may_be_renamed else []
        holders = [first, *rivals] if first else rivals
        # Several that are stored at one address show it to be shared, as several in one list would.
        is_shared = sum(each.address == step.own_address for each in holders) > 1
        holder = self._edited_by(
            step, None if is_shared or not holders else step.own_address, holders, bool(rivals)
        )
        if holder is first:
            return step
        if step.arrival.fault and not holder:
            raise step.arrival.fault
        if not step.may_be_renamed:
            raise InputError(
                "id_conflict",
                "a stored article with this id has another address and reports another story; give this one "
                'an id of its own, or send `"replace": true`',
            )
        return replace(step, id=holder.id if holder else step.other_ids[-1 if is_shared else 0], claim=claim)

    def is_outdated(self, step: Sent, article_id: str) -> bool:
        """Whether the stored version comes later in the same file, which is being read again."""
        holder = self._holders.get(article_id)
        theirs = step.place_of(holder.sent) if holder and step.may_be_renamed else None
        return theirs is not None and theirs > (step.place_of(step.arrival.sent) or 0)

    def _count_clashes(self, steps: Sequence[Sent]) -> None:
        """Where most of a file's taken ids are other stories', they number its rows and name no article."""
        firsts = dict(self._holders)
        for step in steps:
            holders = [
                firsts.setdefault(step.id, _holder_of(step)),
                *self._claimants.get(lookup_key(step.id), ()),
            ]
            if not any(x.digest == step.arrival.digest or step.arrival.was_sent_as(x.sent) for x in holders):
                step.delivery.clashes[any(self._is_retold(step, x) for x in holders[-_LATEST_RIVALS:])] += 1

    def _hold(self, holder: _Holder, claim: int | None) -> None:
        self._holders[holder.id] = holder
        if claim is not None:
            self._claimants[claim].append(holder)

    def _edited_by(
        self, step: Sent, address: int | None, holders: list[_Holder], has_rivals: bool
    ) -> _Holder | None:
        arrival = step.arrival
        if here := next((each for each in holders if address and each.address == address), None):
            return here
        if arrival.fault:  # without words, it can only add to an article
            return next((x for x in holders[:1] if not (step.may_be_renamed and address and x.address)), None)
        for twin in (
            each for each in holders if each.digest == arrival.digest or arrival.was_sent_as(each.sent)
        ):
            if not (step.may_be_renamed and address and twin.address) or self._is_retold(step, twin):
                return twin
        others = dict.fromkeys([*holders[:1], *holders[: -_LATEST_RIVALS - 1 : -1]])
        possible = (each for each in others if not self._stands_beside(step, each, has_rivals))
        return next((each for each in possible if self._is_retold(step, each)), None)

    def _stands_beside(self, step: Sent, holder: _Holder, has_rivals: bool) -> bool:
        """Whether the two are different items even if they report one story."""
        if not step.may_be_renamed:
            return False
        if step.delivery.clashes[False] > step.delivery.clashes[True]:  # then a shared story is chance
            return (
                step.arrival.content.title != self._reading(holder).content.title
                or not step.arrival.content.title
            )
        ours, theirs = step.arrival.article.source, self._reading(holder).source
        if step.delivery.is_file and ours and theirs and ours.casefold() != theirs.casefold():
            return True
        names_no_item = has_rivals or step.id_is_front_page or step.versions > _MOST_VERSIONS
        return step.place_of(holder.sent) is not None and bool(names_no_item or step.own_address)

    def _is_retold(self, step: Sent, holder: _Holder) -> bool:
        """Whether it still reports the holder's story."""
        ours, theirs = step.arrival.reading, self._reading(holder)
        have_own_texts = step.may_be_renamed and ours.has_full_text and theirs.has_full_text
        if ours.content.title and ours.content.title == theirs.content.title and not have_own_texts:
            is_a_series = ours.is_generic or theirs.is_generic or recurs(ours, theirs)
            return not (is_a_series and step.may_be_renamed)
        origin = holder.origin
        story = [] if isinstance(origin, Sent) else self._members.latest_in(origin.story, ALL_TIME)
        others = [theirs, *(each.reading for each in story if each.id != holder.id)]
        verdicts = self._judge.weigh([(ours, other) for other in others])
        is_linked = verdicts["probability"][0] >= self._judge.threshold
        fellows = verdicts["support"][1:]
        return bool(is_linked or (len(fellows) and fellows.mean() >= bar_of(self._judge)))

    def _reading(self, holder: _Holder) -> Reading:
        origin = holder.origin
        return (
            origin.arrival.reading
            if isinstance(origin, Sent)
            else self._members.read([origin.key])[0].reading
        )


def _holder_of(step: Sent) -> _Holder:
    arrival = step.arrival
    return _Holder(step.id, arrival.digest, arrival.sent, lookup_key(arrival.reading.address), step)


def _renamed(connection: Connection, collection: int, steps: Sequence[Sent]) -> Sequence[AnyRow]:
    """Of the articles that came with these ids and got others: the latest, and any that a step may be."""
    claims = list({lookup_key(each.id) or 0 for each in steps})
    latest = keys_for_each(connection, _CLAIMANTS, claims, collection=collection)
    keys = {key for found in latest.values() for key in found}
    if not keys:
        return []
    ours = select(articles.c.key).where(
        articles.c.collection == collection, (articles.c.claim + 0).in_(claims)
    )
    keys.update(connection.scalars(ours.where(articles.c.digest.in_([x.arrival.digest for x in steps]))))
    keys.update(connection.scalars(ours.where(articles.c.address.in_([x.own_address for x in steps]))))
    return connection.execute(ARTICLES.where(articles.c.key.in_(keys))).all()
