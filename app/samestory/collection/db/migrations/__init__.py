"""Versioned changes to the schema. A released one is never edited: add a file under versions/.

A revision imports nothing of samestory. What needs the product to work it out belongs in backfill.py.

Revisions are numbered with four digits. On SQLite they run with foreign keys off, so a delete does not
cascade. `batch_alter_table` rebuilds a table there: give it `table_kwargs={"sqlite_autoincrement": True}`
where the table has that, and create the table's triggers again.
"""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection


def known_revisions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def upgrade(connection: Connection) -> None:
    """Runs inside the connection's transaction, so a failure leaves the old schema whole."""
    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, "head")


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config
