"""The machinery around a migration, tried with revisions that exist only here."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from threading import Event

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import func, select, text

from samestory.collection import Collection
from samestory.collection.db import migrations, schema
from samestory.collection.db.database import Database
from samestory.collection.store import Store
from samestory.errors import UnavailableError
from tests.news import FERRY, FERRY_RETOLD, STRIKE

SET_REVISION = text(f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'")
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def upgrade(database_url, monkeypatch):
    """Does what a later release would, whose one new migration is `change(op)`."""

    def upgrade(change):
        def run(connection):
            change(Operations(MigrationContext.configure(connection)))
            connection.execute(SET_REVISION)
            patch.undo()  # before the commit, after which today's writers go on

        with monkeypatch.context() as patch, closing(Database(database_url)) as newer:
            patch.setattr("samestory.collection.db.database.REVISION", "9999")
            patch.setattr(migrations, "upgrade", run)
            newer._migrate()
            with newer.engine.connect() as connection:
                assert not newer.file or connection.scalar(text("PRAGMA foreign_keys"))

    return upgrade


def rows(database):
    with database.engine.connect() as connection:
        return {
            table.name: connection.scalar(select(func.count()).select_from(table))
            for table in schema.metadata.sorted_tables
        }


def rebuild_stories(op):
    kept = {"sqlite_autoincrement": True}
    with op.batch_alter_table(schema.stories.name, recreate="always", table_kwargs=kept):
        pass


def test_the_migrations_build_the_declared_schema(store):
    with store.database.reading() as connection:
        options = {
            "version_table": schema.VERSION_TABLE,
            "include_name": lambda name, *_: not (name or "").startswith(schema.WORDS_TABLE),
        }
        context = MigrationContext.configure(connection, opts=options)
        assert context.get_current_revision() == schema.REVISION == migrations.known_revisions()[0]
        assert compare_metadata(context, schema.metadata) == []


@on_sqlite
def test_no_rebuild_has_lost_an_option_of_its_table(store):
    """Alembic neither copies nor compares these."""
    with store.database.reading() as connection:
        built = dict(connection.execute(text("SELECT name, sql FROM sqlite_master")).all())
    for table in schema.metadata.sorted_tables:
        options = table.dialect_options["sqlite"]
        assert ("AUTOINCREMENT" in built[table.name]) == options["autoincrement"], table.name
        assert ("WITHOUT ROWID" not in built[table.name]) == options["with_rowid"], table.name


@on_sqlite
def test_rebuilding_stories_keeps_every_row_and_reuses_no_key(store, upgrade):
    Collection(store, "wire").add([FERRY, FERRY_RETOLD, STRIKE])
    with store.database.writing() as connection:
        connection.execute(text("UPDATE sqlite_sequence SET seq = 70"))
    before = rows(store.database)
    upgrade(rebuild_stories)
    assert rows(store.database) == before and before["samestory_articles"] == 3
    with store.database.engine.connect() as connection:
        assert set(connection.scalars(text("SELECT seq FROM sqlite_sequence"))) == {70}


@on_sqlite
def test_a_migration_that_breaks_a_reference_is_undone(store, upgrade):
    Collection(store, "wire").add([FERRY])
    before = rows(store.database)
    with pytest.raises(UnavailableError, match="was undone"):
        upgrade(lambda op: op.execute("DELETE FROM samestory_stories"))
    assert rows(store.database) == before
    Collection(store, "wire").add([STRIKE])


@on_sqlite
def test_a_reference_that_was_already_broken_does_not_stop_an_upgrade(store, upgrade):
    Collection(store, "wire").add([FERRY, STRIKE])
    with closing(sqlite3.connect(store.database.file)) as shell, shell:
        shell.execute("DELETE FROM samestory_articles WHERE id = 'strike'")
    upgrade(rebuild_stories)
    assert rows(store.database)["samestory_articles"] == 1


def test_a_migration_that_fails_halfway_leaves_the_old_schema(store, upgrade):
    def change(op):
        op.execute("ALTER TABLE samestory_articles RENAME COLUMN title TO headline")
        op.execute("SELECT * FROM nowhere")

    Collection(store, "wire").add([FERRY])
    with pytest.raises(UnavailableError):
        upgrade(change)
    assert Collection(store, "wire").add([FERRY_RETOLD]).outcomes[0].match == "ferry"


def test_servers_stop_using_a_database_that_a_later_release_has_upgraded(store, upgrade, database_url):
    Collection(store, "wire").add([FERRY])
    before = rows(store.database)
    upgrade(lambda op: None)
    with closing(Database(database_url)) as restarted:
        for use in (
            store.database.writing().__enter__,
            store.database.check,
            lambda: Collection(store, "wire").add([STRIKE]),
            lambda: Collection(Store(restarted, store.engine), "wire").delete(),
        ):
            with pytest.raises(UnavailableError, match="upgrade samestory") as caught:
                use()
            assert caught.value.code == "database_too_new"
    assert rows(store.database) == before


def test_a_migration_waits_for_a_write_that_has_passed_the_check(store, upgrade):
    Collection(store, "wire").add([FERRY])
    began = Event()
    with ThreadPoolExecutor(1) as background:
        with store.database.writing():
            upgrading = background.submit(upgrade, lambda op: began.set())
            assert not began.wait(0.5)
        upgrading.result()
    assert began.is_set()


def test_a_write_that_waited_for_a_migration_is_refused(store, upgrade):
    Collection(store, "wire").add([FERRY])
    writes = []

    def write():
        with store.database.writing():
            pass

    def change(_):
        writes.append(background.submit(write))
        assert not wait(writes, 0.5).done

    with ThreadPoolExecutor(1) as background:
        upgrade(change)
    assert writes[0].exception().code == "database_too_new"
