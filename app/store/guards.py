"""What editors have settled, which no suggestion and no regrouping may go against."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, or_, select

from app.store.schema import articles, corrected, corrections, stories, suggestions

_former, _fellow = stories.alias(), articles.alias()
_IS_ITS_NAME = or_(_former.c.key == stories.c.key, _former.c.merged_into == stories.c.key)
_FELLOWS = select(_fellow.c.key).where(_fellow.c.story == stories.c.key)
_HAS_BEEN_LEFT = (
    select(corrected.c.article)
    .join(corrections)
    .where(corrections.c.kind == "move", corrections.c.collection == _former.c.collection)
    .where(corrected.c.from_story == _former.c.id)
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


class Guards:
    """Of a few stories, as they are now."""

    def __init__(self, connection: Connection, story_keys: Collection[int]) -> None:
        self._connection = connection
        rows = connection.execute(_STORIES, {"keys": list(story_keys)}).all()
        self._sizes = {key: size for key, size, *_ in rows}
        self._edited = {key for key, _, is_edited, *_ in rows if is_edited}
        # Whoever put an article in a story vouched for those who were in it then.
        self._vouched = {key: joined for key, *_, joined, _ in rows if joined is not None}
        # A decision about these must go on applying to all their members, so they stay whole.
        self._whole = {key for key, *_, is_whole in rows if is_whole}

    def is_fixed(self) -> ColumnElement[bool]:
        """Of an article that must stay with its story, though that story may be merged."""
        return or_(
            articles.c.story.in_(self._whole),
            articles.c.standing.is_not(None),
            *((articles.c.story == key) & (articles.c.joined <= last) for key, last in self._vouched.items()),
        )

    def precedence(self, story: int) -> tuple[bool, int, int]:
        """The id to keep is that of the story that an editor worked on, else the larger, else the older."""
        return story in self._edited, self._sizes[story], -story

    def have_editors_on_both(self, one: int, other: int) -> bool:
        return {one, other} <= self._edited

    def keep_apart(self, one: int, other: int) -> bool:
        """Whether an editor moved an article of either story out of the other, or dismissed their merge."""
        if {one, other}.isdisjoint(self._edited | self._whole):
            return False
        return self._parted(one, other) or self._parted(other, one)

    def _parted(self, story: int, rival: int) -> bool:
        """Under the ids that they have now, or had before a merge."""
        ours, theirs = (
            select(stories.c.key).where((stories.c.key == each) | (stories.c.merged_into == each))
            for each in (story, rival)
        )
        own = exists().where(corrected.c.article == articles.c.key)
        # Release 0.1 kept only the flag, so the story that such an article left could be any.
        left_rival = own.where(corrected.c.from_story.in_(theirs.with_only_columns(stories.c.id))) | ~own
        moved = exists().where(articles.c.story == story, articles.c.manual, left_rival)
        dismissed = exists().where(
            suggestions.c.dismissed, suggestions.c.story.in_(ours), suggestions.c.into.in_(theirs)
        )
        return bool(self._connection.scalar(select(moved | dismissed)))
