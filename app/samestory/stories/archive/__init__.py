"""Groups an archive in parts, each with the code that groups one batch. See docs/internals/grouping.md."""
