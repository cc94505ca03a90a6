"""Alembic runs this file for each upgrade."""

from alembic import context

from samestory.collection.db.schema import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"], version_table=VERSION_TABLE, transactional_ddl=True
)
context.run_migrations()
