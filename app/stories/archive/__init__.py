"""Groups an archive in parts, each with the code that groups one batch. docs/archives.md has the stages."""
