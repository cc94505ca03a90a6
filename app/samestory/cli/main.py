"""The `samestory` command. Commands import what is heavy only when they run."""

import logging
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.metadata import entry_points, version
from typing import Annotated

import typer
from threadpoolctl import threadpool_limits

from samestory.cli.compare import compare
from samestory.cli.dedup import dedup
from samestory.cli.download import download
from samestory.cli.exporting import export
from samestory.cli.follow import follow
from samestory.cli.importing import import_articles
from samestory.cli.reindex import reindex
from samestory.cli.serve import serve
from samestory.errors import SamestoryError
from samestory.memory import collect_seldom

_COMMANDS: dict[str, Callable[..., None]] = {
    "serve": serve,
    "compare": compare,
    "dedup": dedup,
    "download": download,
    "import": import_articles,
    "follow": follow,
    "export": export,
    "reindex": reindex,
}
_SCORING_COMMANDS = ("serve", "compare", "dedup", "import", "follow", "reindex")


def main() -> None:
    logging.basicConfig(format="%(message)s")
    asked = sys.argv[1] if len(sys.argv) > 1 else None
    if asked != "serve":  # which drains instead
        _unwind_on_signals()
    if asked in _SCORING_COMMANDS and "--help" not in sys.argv:
        _import_xgboost_alone()
    if asked in ("dedup", "import", "reindex"):
        collect_seldom()
    if asked in ("import", "follow", "reindex"):  # their products are small, and the encoder needs the cores
        threadpool_limits(1, "blas")
    try:
        build_cli(asked)(prog_name="samestory")
    except SamestoryError as error:
        _fail(error.detail)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def build_cli(asked: str | None = None) -> typer.Typer:
    """Offline commands come from entry points, loaded only if needed, so a server never imports them."""
    cli = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    cli.callback()(_options)
    for name, command in _COMMANDS.items():
        cli.command(name)(command)
    offline = entry_points(group="samestory.commands")
    for entry in offline:
        if asked == entry.name or asked not in offline.names | _COMMANDS.keys():
            loaded = entry.load()
            if isinstance(loaded, typer.Typer):
                cli.add_typer(loaded, name=entry.name)
            else:
                cli.command(entry.name)(loaded)
    return cli


def _import_xgboost_alone() -> None:
    """Given the chance it imports scikit-learn, which takes a second, for wrappers that we never use."""
    if "sklearn" not in sys.modules:
        sys.modules["sklearn"] = None  # type: ignore[assignment]
        try:
            import_module("xgboost")
        finally:
            del sys.modules["sklearn"]


def _unwind_on_signals() -> None:
    """By default these end the process on the spot, and leave half-written files behind."""
    for number in signal.Signals:
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(version("samestory"))
        raise typer.Exit


def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Same event or same topic? Compare news articles and group feeds into stories."""


def _fail(cause: str) -> None:
    sys.exit(f"samestory: {' '.join(cause.splitlines())}")
