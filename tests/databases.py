import os
import uuid
from contextlib import closing
from copy import copy
from dataclasses import replace

import pytest
from sqlalchemy import create_engine, make_url

from samestory.collection.db.database import Database
from samestory.collection.store import Store


@pytest.fixture(scope="session")
def postgres_server():
    url = os.environ.get("SAMESTORY_TEST_POSTGRES")
    if not url:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("SAMESTORY_TEST_POSTGRES is not set")
    server = create_engine(make_url(url).set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    yield server
    server.dispose()


@pytest.fixture(scope="session")
def postgres_database(postgres_server):
    name = f"samestory_test_{uuid.uuid4().hex}"
    with postgres_server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
    database = create_engine(postgres_server.url.set(database=name))
    yield database
    database.dispose()
    with postgres_server.connect() as connection:
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url(postgres_database):
    """An empty database. Emptying one is much quicker than creating one."""
    with postgres_database.begin() as connection:
        connection.exec_driver_sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return postgres_database.url.set(drivername="postgresql").render_as_string(hide_password=False)


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path}/data/stories.db"


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def api(make_client, database_url):
    return make_client(database=database_url)


@pytest.fixture
def store(engine, database_url):
    with closing(Database(database_url)) as database:
        yield Store(database, engine)


@pytest.fixture(scope="session")
def upgraded_engine(engine):
    """As after a release: `news` has another lexicon. `local` has a text pipeline of another family."""
    upgraded = copy(engine)
    upgraded.scorers = {}
    vars(upgraded).pop("_auto", None)
    for name, pipeline in (("news", "en.v1"), ("local", "other.v1")):
        scorer = upgraded.scorers[name] = copy(engine.scorer())
        model = scorer.bundle.task("granular")
        model = replace(
            model,
            lexicon=replace(model.lexicon, rarity=model.lexicon.rarity * 0.99),
            settings=model.settings.model_copy(update={"pipeline": pipeline}),
        )
        tasks = {**scorer.bundle.tasks, "granular": model}
        scorer.bundle = replace(scorer.bundle, name=name, version=f"{name}-2", tasks=tasks)
    return upgraded
