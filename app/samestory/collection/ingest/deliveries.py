"""What a caller sends: articles with their ids, and the file or list that they come in."""

import hashlib
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from samestory.collection.db.ledger import Ledger
from samestory.collection.db.lists import Integers
from samestory.collection.db.schema import lookup_key
from samestory.collection.db.state import NAME_PATTERN
from samestory.collection.ingest.arrivals import Arrival
from samestory.errors import InputError
from samestory.records.addresses import address_of, is_home_page, is_url
from samestory.records.article import Article
from samestory.scoring.scorer import Scorer

_KEPT_OF_AN_ID = 400  # characters, which leaves room in an id's 2,048 bytes


@dataclass(frozen=True)
class Delivery:
    """One file or list, with the ids and addresses that it gives to several different items."""

    replaces: bool = False  # whatever has the same id
    is_file: bool = False
    shared_addresses: frozenset[int] = frozenset()
    versions: dict[int, dict[int, int]] = field(default_factory=dict)  # by id, each text's last place
    clashes: Counter[bool] = field(default_factory=Counter)  # so far: whether a taken id kept its story
    own_takedowns: set[str] = field(default_factory=set)  # an export's, which spared its rows

    @classmethod
    def of(cls, articles: Iterable[Article], replaces: bool, is_file: bool) -> "Delivery":
        """Keeps three numbers an article, so that a file of any length fits."""
        numbers = array("q")
        for each in articles:
            address = lookup_key(each.url and address_of(each.url))
            numbers.extend((lookup_key(each.id or each.url) or 0, address or 0, _number(each.digest())))
        ids, addresses, texts = np.array(numbers, np.int64).reshape(-1, 3).T
        versions: dict[int, dict[int, int]] = defaultdict(dict)
        for place in np.flatnonzero(np.isin(ids, _shared(ids, texts))).tolist():
            versions[int(ids[place])][int(texts[place])] = place
        return cls(replaces, is_file, frozenset(_shared(addresses, texts)), dict(versions))


_Id = Annotated[str, Field(max_length=2048, pattern=r"^[^\x00]*$")]


class Link(BaseModel):
    """How an earlier grouping tied an article to its story."""

    copy_of: _Id | None = None
    match: _Id | None = None
    probability: float | None = Field(None, ge=0, le=1)

    @classmethod
    def of(cls, record: object) -> "Link":
        try:
            return cls.model_validate(record)
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(
                "invalid_record", f"`{''.join(map(str, fault['loc']))}`: {fault['msg']}"
            ) from None


@dataclass(frozen=True, eq=False)
class Sent:
    id: str
    arrival: Arrival
    delivery: Delivery
    story: str | None = None  # the name of the story that it goes into, if it is new
    development: str | None = None
    restore: Callable[[Ledger, "Sent"], None] | None = None  # stores it as it was exported
    claim: int | None = None  # the id that it came with, where another article has that
    link: Link | None = None

    @property
    def may_be_renamed(self) -> bool:
        """Nobody chose its id for this collection: it is a feed's, a URL or a file's."""
        article = self.arrival.article
        is_nobodys = self.delivery.is_file or article.id_is_guid or self.id == article.url
        return is_nobodys and not self.delivery.replaces

    @property
    def id_is_front_page(self) -> bool:
        return is_url(self.id) and is_home_page(address_of(self.id) or "")

    @cached_property
    def own_address(self) -> int | None:
        """Unless it is a front page, or other items of the delivery have it."""
        address = self.arrival.reading.address
        key = lookup_key(address) if address and not is_home_page(address) else None
        return None if key in self.delivery.shared_addresses else key

    @cached_property
    def other_ids(self) -> list[str]:
        """For when its own is taken: the same each time that it comes. By its address, or its text."""
        signs = [*([str(self.own_address).encode()] if self.own_address else []), self.arrival.sent]
        return [
            f"{self.id[:_KEPT_OF_AN_ID]}~{hashlib.sha256(self.id.encode() + x).hexdigest()[:12]}"
            for x in signs
        ]

    @property
    def versions(self) -> int:
        """How many different items its delivery has under its id."""
        return len(self.delivery.versions.get(lookup_key(self.id) or 0, [self]))

    def place_of(self, sent: bytes | None) -> int | None:
        """Where its delivery last has that text under its id, if it has several there."""
        return self.delivery.versions.get(lookup_key(self.id) or 0, {}).get(_number(sent or b""))


Step = Sent | InputError


def steps_for(
    scorer: Scorer,
    records: Sequence[object],
    max_chars: int,
    keep_stories: bool = False,
    keep_links: bool = False,
    make_ids: bool = False,
    replace: bool = False,
    from_file: bool = False,
) -> Iterator[Step]:
    """Of a list. A faulty record is a step too."""
    read: list[Article | InputError] = []
    for record in records:
        try:
            read.append(Article.from_record(record, max_chars))
        except InputError as error:
            read.append(error.with_traceback(None))
    delivery = Delivery.of((each for each in read if isinstance(each, Article)), replace, from_file)
    for record, article in zip(records, read, strict=True):
        try:
            if isinstance(article, InputError):
                raise article
            arrival = Arrival.of(scorer, article, record)
            yield Sent(
                arrival.own_id(make_ids),
                arrival,
                delivery,
                *groups_named_in(record if keep_stories else None),
                link=Link.of(record) if keep_stories and keep_links else None,
            )
        except InputError as error:
            yield error.with_traceback(None)


def groups_named_in(record: object) -> tuple[str | None, str | None]:
    """The ids for a record's own `story`, and with one for its `development`. Raises InputError."""
    story = _named(record, "story")
    return story, story and _named(record, "development")


def _named(record: object, field: str) -> str | None:
    """The value itself, where a path can hold it."""
    value = record.get(field) if isinstance(record, dict) else None
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise InputError("invalid_story", f"`{field}` must be a string or an integer")
    if value is None or not (name := str(value).strip()):
        return None
    return name if re.fullmatch(NAME_PATTERN, name) else hashlib.sha256(ascii(name).encode()).hexdigest()[:32]


def _number(digest: bytes) -> int:
    return int.from_bytes(digest[:7])


def _shared(keys: Integers, texts: Integers) -> list[int]:
    distinct, counts = np.unique(np.unique([keys, texts], axis=1)[0], return_counts=True)
    return list(distinct[(counts > 1) & (distinct != 0)].tolist())
