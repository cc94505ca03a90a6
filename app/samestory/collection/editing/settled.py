"""What editors have settled, which no suggestion and no regrouping may go against."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import Connection, bindparam, exists, func, or_, select, union

from samestory.collection.db.lists import in_parts
from samestory.collection.db.schema import articles, corrected, corrections, stories, suggestions
from samestory.stories.live.regroup import Settled

_former, _fellow = stories.alias(), articles.alias()
_IS_ITS_NAME = or_(_former.c.key == stories.c.key, _former.c.merged_into == stories.c.key)
_STANDS = corrections.c.undone_at.is_(None)
# Schema 0001 kept only the flag, so the story that such an article left could be any.
_PARTED_FROM_ANY = (
    select(articles.c.story)
    .distinct()
    .where(articles.c.manual, ~exists().where(corrected.c.article == articles.c.key))
)
_FELLOWS = select(_fellow.c.key).where(_fellow.c.story == stories.c.key)
_HAS_BEEN_LEFT = (
    select(corrected.c.article)
    .join(corrections)
    .where(corrections.c.kind != "merge", corrections.c.collection == _former.c.collection)
    .where(_STANDS)
    .where(corrected.c.from_story == _former.c.id, corrected.c.from_story != corrected.c.to_story)
    .exists()
)
_HAS_A_DISMISSAL = exists().where(
    suggestions.c.dismissed, or_(suggestions.c.story == _former.c.key, suggestions.c.into == _former.c.key)
)
_STORIES = select(
    stories.c.key,
    stories.c.size,
    _FELLOWS.where(_fellow.c.manual).exists(),
    _FELLOWS.with_only_columns(func.max(_fellow.c.joined))
    .where(_fellow.c.manual | (_fellow.c.standing == "given"))
    .scalar_subquery(),
    or_(
        _FELLOWS.where(_fellow.c.standing == "kept").exists(),
        select(_former.c.key).where(_IS_ITS_NAME, or_(_HAS_BEEN_LEFT, _HAS_A_DISMISSAL)).exists(),
    ),
).where(stories.c.key.in_(bindparam("keys", expanding=True)))


def settled_about(connection: Connection, story_keys: Collection[int]) -> Settled:
    """Of stored stories, as they are now."""
    rows = [
        row for keys in in_parts(list(story_keys)) for row in connection.execute(_STORIES, {"keys": keys})
    ]
    edited = {key for key, _, is_edited, *_ in rows if is_edited}
    whole = {key for key, *_, is_whole in rows if is_whole}
    vouched = {key: joined for key, *_, joined, _ in rows if joined is not None}
    sizes = {key: size for key, size, *_ in rows}
    apart = {pair for part in in_parts(list(edited | whole)) for pair in _parted(connection, part)}
    for story in connection.scalars(_PARTED_FROM_ANY.where(articles.c.story.in_(edited))) if edited else ():
        apart.update((story, other) for other in sizes if other != story)
    return Settled(sizes, edited, whole, vouched, apart)


def _parted(connection: Connection, keys: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The stories that an article of these was moved out of, or whose merge with one was dismissed."""
    now = func.coalesce(_former.c.merged_into, _former.c.key)  # under the ids that they have, or had
    left = (
        select(articles.c.story, now)
        .join(corrected, corrected.c.article == articles.c.key)
        .join(corrections, _STANDS & (corrections.c.key == corrected.c.correction))
        .join(
            _former,
            (_former.c.collection == articles.c.collection) & (_former.c.id == corrected.c.from_story),
        )
        .where(articles.c.story.in_(keys), articles.c.manual)
    )
    dismissed = (
        select(func.coalesce(stories.c.merged_into, stories.c.key), now)
        .join_from(suggestions, stories, stories.c.key == suggestions.c.story)
        .join(_former, _former.c.key == suggestions.c.into)
        .where(suggestions.c.dismissed, stories.c.key.in_(keys) | stories.c.merged_into.in_(keys))
    )
    yield from ((one, other) for one, other in connection.execute(union(left, dismissed)) if one != other)
