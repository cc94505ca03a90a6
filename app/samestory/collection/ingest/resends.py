"""An article whose id is stored already: a repeat, an edit, or an edit that came late."""

import json
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, exists, select, update

from samestory.analysis.article import WarningCode
from samestory.collection.db.finding import find_article
from samestory.collection.db.ledger import Ledger
from samestory.collection.db.schema import AnyRow, articles
from samestory.collection.editing.copies import mark_after_change
from samestory.collection.index.lookup import Lookup
from samestory.collection.index.members import Members
from samestory.collection.index.postings import IndexTerms, remove_from_index
from samestory.collection.index.readings import Described, published_of, readings_of
from samestory.collection.index.templates import templates_of
from samestory.collection.ingest.arrivals import Arrival, as_members
from samestory.collection.ingest.rows import content_columns, field_columns, index_articles
from samestory.collection.results import Status
from samestory.records.addresses import host_of
from samestory.scoring.judge import Judge
from samestory.stories.live.matching import Match, Matcher
from samestory.stories.live.members import ALL_TIME
from samestory.stories.signature import digest_of
from samestory.text.content import Content
from samestory.text.released import released_content


class Written(NamedTuple):
    status: Status
    warnings: tuple[WarningCode, ...]


class Resend:
    def __init__(self, ledger: Ledger, judge: Judge, stored: AnyRow, sent: Arrival) -> None:
        """`stored` is a row as `article_rows` gives it."""
        self._ledger = ledger
        self._standing = stored.standing
        self._judge = judge
        self._stored = stored
        self._arrival = _completed(stored, sent)

    def apply(self, is_outdated: bool) -> Written:
        """`is_outdated` says that the stored version is known to be the later one."""
        arrival = self._arrival
        status = _status(self._stored, arrival, is_outdated)
        is_edit = status != "unchanged"
        if not (is_outdated or _is_late(self._stored, arrival)):
            self._revise(is_edit)
        if status != "stale":
            self._match_again(is_edit)
        warnings: tuple[WarningCode, ...] = ("no_longer_matches",) if self._standing == "adrift" else ()
        return Written(status, arrival.reading.warnings + warnings)

    def _revise(self, is_edit: bool) -> None:
        stored, arrival, ledger = self._stored, self._arrival, self._ledger
        columns = field_columns(arrival)
        columns["updated"] = max(
            (x for x in (columns["updated"], stored.updated) if x is not None), default=None
        )
        if is_edit or arrival.article.published != published_of(stored):
            columns |= content_columns(ledger, arrival, stored.arrived)
            remove_from_index(ledger.connection, [stored.key])
            index_articles(ledger, [(stored.key, arrival, IndexTerms.of(arrival.reading), columns["starts"])])
        if self._save(columns):
            ledger.changed([stored.key], stored.story)
        if is_edit:
            mark_after_change(ledger, [stored.key], stored.development)

    def _match_again(self, is_edit: bool) -> None:
        """The first match stands until the text changes or the two no longer share a story."""
        stored, ledger = self._stored, self._ledger
        if not is_edit and (stored.has_match or stored.relation == "new" or not self._has_fellow()):
            return
        connection, collection = ledger.connection, ledger.collection
        members, matcher = Members(connection, collection, self._judge.scorer), Matcher(self._judge)
        [probe] = Lookup(members, as_members({stored.id: self._arrival}, ledger.now)).probes
        former = find_article(connection, collection.key, stored.match) if stored.has_match else None
        fellows = [
            *members.latest_in(stored.story, ALL_TIME),
            *members.read([former.key] if former else []),
        ]
        match = matcher.closest(probe, [each for each in fellows if each.key != stored.key])
        if (
            match
            and stored.relation != "new"
            and self._save({"match": match.member.id, "probability": match.probability})
        ):
            ledger.changed([stored.key], stored.story)
        if is_edit:
            links = [
                each
                for each in [match, *matcher.links([probe])[0]]
                if each and each.member.key != stored.key and not each.member.is_adrift
            ]
            standing = None if stored.standing == "adrift" else stored.standing
            self._standing = standing if self._belongs(links) else "adrift"
            self._save({"standing": self._standing})

    def _belongs(self, links: list[Match]) -> bool:
        stored = self._stored
        if any(
            each.member.story == stored.story
            and (each.is_identical or each.probability >= self._judge.threshold)
            for each in links
        ):
            return True
        if not self._has_fellow():
            return True
        # An editor or an address put it there without a link, so only a change of event speaks against that.
        had_no_link = stored.manual or stored.standing == "kept" or self._shares_its_address()
        return had_no_link and stored.standing != "adrift" and self._is_same_event()

    def _shares_its_address(self) -> bool:
        address = self._stored.address
        return address is not None and self._has_fellow(articles.c.address == address)

    def _has_fellow(self, *conditions: ColumnElement[bool]) -> bool:
        stored = self._stored
        others = exists().where(articles.c.story == stored.story, articles.c.key != stored.key, *conditions)
        return bool(self._ledger.connection.scalar(select(others)))

    def _is_same_event(self) -> bool:
        pair = self._arrival.reading, readings_of(self._judge.scorer, [self._stored])[0]
        return bool(self._judge.weigh([pair])["probability"][0] >= self._judge.threshold)

    def _save(self, columns: dict[str, Any]) -> bool:
        if changed := {
            name: value for name, value in columns.items() if value != getattr(self._stored, name)
        }:
            self._ledger.connection.execute(
                update(articles).where(articles.c.key == self._stored.key), changed
            )
        return bool(changed)


def revises(stored: AnyRow, sent: Arrival) -> bool:
    """Whether storing it could change what a later article is matched with."""
    return _completed(stored, sent).described != Described.of(stored)


def foreseen_status(stored: AnyRow, sent: Arrival, is_outdated: bool) -> Status:
    return _status(stored, _completed(stored, sent), is_outdated)


def _status(stored: AnyRow, arrival: Arrival, is_outdated: bool) -> Status:
    if arrival.digest == stored.digest:
        return "unchanged"
    return "stale" if is_outdated or _is_late(stored, arrival) else "updated"


def _is_late(stored: AnyRow, arrival: Arrival) -> bool:
    updated = arrival.article.updated
    return bool(updated and stored.updated is not None and updated.end < stored.updated)


def _is_as_first_sent(stored: AnyRow, sent: Arrival) -> bool:
    """Then any difference in the cleaned text comes from better cleaning, and is no edit."""
    if sent.digest == stored.digest:
        return False
    if stored.sent is not None:
        return sent.was_sent_as(stored.sent)
    released = released_content(sent.record)
    return released is not None and digest_of(released) == stored.digest


def _completed(stored: AnyRow, sent: Arrival) -> Arrival:
    """What a resent record leaves out, it does not take away."""
    article = sent.article
    given = Content("", "") if _is_as_first_sent(stored, sent) else sent.content
    content = Content(given.title or stored.title, given.text or stored.text)
    named_before = stored.source and stored.source != (stored.url and host_of(stored.url))
    keeps_source = article.source is None or (article.source_is_host and named_before)
    # A record with only `updated` has it as its date too, which must not move the stored one.
    keeps_date = stored.dated and (article.published is None or article.published is article.updated)
    completed = replace(
        article,
        published=published_of(stored) if keeps_date else article.published,
        url=article.url or stored.url,
        source=stored.source if keeps_source else article.source,
        language=article.language or stored.language,
        metadata=json.loads(stored.metadata or "null") if article.metadata is None else article.metadata,
    )
    return replace(sent, article=completed, content=content, templates=templates_of(stored), fault=None)
