"""An article whose id is stored already: a repeat, an edit, an edit that came late, or another feed's."""

import json
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, exists, select, update

from app.errors import InputError
from app.records.addresses import host_of
from app.scoring.analysis import WarningCode
from app.store.arrivals import Arrival
from app.store.index import ALL_TIME, Terms, remove_from_index
from app.store.ledger import Ledger
from app.store.marks import Marks
from app.store.matching import Match, Matcher
from app.store.membership import find_article
from app.store.placement import Placement, Status
from app.store.readings import Described, published_of, readings_of
from app.store.rows import content_columns, field_columns, index_articles, sent_digest
from app.store.schema import AnyRow, articles
from app.store.templates import templates_of
from app.store.views import article_rows
from app.stories.judge import Judge
from app.stories.signature import digest_of
from app.text.content import Content
from app.text.released import released_content


class Resend:
    def __init__(self, ledger: Ledger, judge: Judge, stored: AnyRow, sent: Arrival) -> None:
        """`stored` is a row as `article_rows` gives it."""
        self._ledger = ledger
        self._has_written = False
        self._judge = judge
        self._stored = stored
        self._sent = sent
        self._arrival = _completed(stored, sent)

    def apply(self) -> Placement:
        """Raises InputError, before it writes."""
        stored, arrival, connection = self._stored, self._arrival, self._ledger.connection
        is_edit = arrival.digest != stored.digest
        if is_edit and self._is_another_feeds():
            raise InputError(
                "id_conflict",
                "a stored article from another host, about another event, has this guid; "
                "give each feed's articles an `id` of their own, such as the URL",
            )
        updated = arrival.article.updated
        is_late = updated and stored.updated is not None and updated.end < stored.updated
        status: Status = "unchanged" if not is_edit else "stale" if is_late else "updated"
        if not is_late:
            self._revise(is_edit)
        if status != "stale":
            self._match_again(is_edit)
        [row] = article_rows(connection, [stored.key]) if self._has_written else [stored]
        warnings: tuple[WarningCode, ...] = ("no_longer_matches",) if row.standing == "adrift" else ()
        return Placement.of(row, status, arrival.reading.warnings + warnings)

    def _revise(self, is_edit: bool) -> None:
        stored, arrival, ledger = self._stored, self._arrival, self._ledger
        columns = field_columns(arrival)
        columns["updated"] = max(
            (x for x in (columns["updated"], stored.updated) if x is not None), default=None
        )
        if is_edit or arrival.article.published != published_of(stored):
            columns |= content_columns(ledger, arrival, stored.arrived)
            remove_from_index(ledger.connection, [stored.key])
            index_articles(
                ledger, [(stored.key, arrival, Terms.of(arrival.reading.analysis), columns["starts"])]
            )
        if self._save(columns):
            ledger.changed([stored.key], stored.story)
        if is_edit:
            Marks(ledger).after_change([stored.key], stored.story)

    def _match_again(self, is_edit: bool) -> None:
        """The first match stands until the text changes or the two no longer share a story."""
        stored, ledger = self._stored, self._ledger
        if not is_edit and (stored.has_match or stored.relation == "new" or not self._has_fellow()):
            return
        connection, collection = ledger.connection, ledger.collection
        matcher = Matcher.for_arrivals(
            connection, collection, self._judge, {stored.id: self._arrival}, ledger.now
        )
        former = find_article(connection, collection.key, stored.match) if stored.has_match else None
        fellows = [
            *matcher.members.latest_in(stored.story, ALL_TIME),
            *matcher.members.read([former.key] if former else []),
        ]
        match = matcher.closest([each for each in fellows if each.key != stored.key])
        if (
            match
            and stored.relation != "new"
            and self._save({"match": match.member.id, "probability": match.probability})
        ):
            ledger.changed([stored.key], stored.story)
        if is_edit:
            links = [
                each
                for each in [match, *matcher.links(matcher.probes)[0]]
                if each and each.member.key != stored.key and not each.member.is_adrift
            ]
            standing = None if stored.standing == "adrift" else stored.standing
            self._save({"standing": standing if self._belongs(links) else "adrift"})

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

    def _is_another_feeds(self) -> bool:
        article = self._sent.article
        hosts = [url and host_of(url) for url in (article.url, self._stored.url)]
        if not (article.id_is_guid and all(hosts) and hosts[0] != hosts[1]):
            return False
        return not self._is_same_event(None if self._sent.fault else self._sent)

    def _is_same_event(self, arrival: Arrival | None = None) -> bool:
        pair = (arrival or self._arrival).reading, readings_of(self._judge.scorer, [self._stored])[0]
        return bool(self._judge.weigh([pair])["probability"][0] >= self._judge.threshold)

    def _save(self, columns: dict[str, Any]) -> bool:
        if changed := {
            name: value for name, value in columns.items() if value != getattr(self._stored, name)
        }:
            self._has_written = True
            self._ledger.connection.execute(
                update(articles).where(articles.c.key == self._stored.key), changed
            )
        return bool(changed)


def revises(stored: AnyRow, sent: Arrival) -> bool:
    """Whether storing it could change what a later article is matched with."""
    return _completed(stored, sent).described != Described.of(stored)


def _is_as_first_sent(stored: AnyRow, sent: Arrival) -> bool:
    """Then any difference in the cleaned text comes from better cleaning, and is no edit."""
    if sent.digest == stored.digest:
        return False
    if stored.sent is not None:
        return bool(stored.sent == sent_digest(sent))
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
