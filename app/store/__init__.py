"""Collections: articles and their stories, kept in SQLite or PostgreSQL."""
