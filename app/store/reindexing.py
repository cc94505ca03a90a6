"""Rebuilds a collection's term index with another bundle. Stories and their members are not touched."""

from collections.abc import Callable
from dataclasses import replace

from sqlalchemy import func, select

from app.errors import ConflictError
from app.scoring.scorer import Scorer
from app.store.arrivals import ANALYSED_CHARS, ANALYSED_TITLE_CHARS, analyse_stored
from app.store.collection import INDEX_FORMAT, Collection, save_collection
from app.store.index import add_postings, posting_rows, remove_postings
from app.store.schema import articles
from app.store.store import Store

_ARTICLES_PER_STEP = 250


def reindex(
    store: Store,
    name: str,
    model: str | None = None,
    force: bool = False,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> bool:
    """Carries on where an earlier run stopped. Returns False if the index was already up to date.

    Each step is committed with its progress, and several processes may work on one collection at once.
    """
    with store.opened(name, lock=True) as (connection, collection):
        scorer = store.engine.scorer(model or collection.model)
        scorer.threshold("granular", collection.method)
        bundle = scorer.bundle
        if force or not collection.is_indexed_by(bundle.name, bundle.version):
            collection = replace(
                collection,
                model=bundle.name,
                model_version=bundle.version,
                index_format=INDEX_FORMAT,
                reindexed_to=0,
            )
            save_collection(connection, collection)
        if collection.reindexed_to is None:
            return False
        count = select(func.count()).where(articles.c.collection == collection.key)
        total = connection.execute(count).scalar_one()
        done = connection.execute(count.where(articles.c.key <= collection.reindexed_to)).scalar_one()
    report(done, total)
    while (stepped := _step(store, name, scorer)) is not None:
        if stepped:
            done += stepped
            report(done, total)
    return True


def _step(store: Store, name: str, scorer: Scorer) -> int | None:
    """How many articles this process indexed; None once the collection is finished."""
    with store.opened(name) as (connection, before):
        _check_target(before, scorer)
        if before.reindexed_to is None:
            return None
        rows = connection.execute(
            select(
                *articles.c["key", "starts"],
                func.substr(articles.c.title, 1, ANALYSED_TITLE_CHARS).label("title"),
                func.substr(articles.c.text, 1, ANALYSED_CHARS).label("text"),
            )
            .where(articles.c.collection == before.key, articles.c.key > before.reindexed_to)
            .order_by(articles.c.key)
            .limit(_ARTICLES_PER_STEP)
        ).all()
    # Outside the lock: until the end, articles can be deleted but neither added nor edited.
    postings = {
        row.key: posting_rows(before.key, row.key, analysis, row.starts) if analysis else []
        for row in rows
        for analysis in [analyse_stored(scorer, row.title, row.text, None)]
    }
    with store.opened(name, lock=True) as (connection, collection):
        if collection != before:  # another process took this step
            return 0
        kept = list(connection.scalars(select(articles.c.key).where(articles.c.key.in_(postings))))
        remove_postings(connection, kept)
        add_postings(connection, [row for key in kept for row in postings[key]])
        save_collection(connection, replace(collection, reindexed_to=max(postings, default=None)))
    return len(rows)


def _check_target(collection: Collection, scorer: Scorer) -> None:
    if not collection.is_indexed_by(scorer.bundle.name, scorer.bundle.version):
        raise ConflictError(
            "model_mismatch", f"another process is re-indexing {collection.name!r} with a different model"
        )
