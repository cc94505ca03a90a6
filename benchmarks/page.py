"""How quick the page is on a collection, at two sizes: `python -m benchmarks.page DATA`."""

import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Annotated, Any

import httpx
import typer
from playwright.sync_api import Page, sync_playwright

from benchmarks.parts.processes import HOST, samestory
from samestory.files import read_records
from samestory_training.reporting.summaries import markdown

_BATCH = 500
_PAGES_SCROLLED = 4
_SEARCHES = {"a common word": "new", "a rare word": "chiquita"}
_SETTLED = "document.querySelector('.desk .member') && !document.querySelector('[aria-busy=true]')"
_ROWS = "document.querySelectorAll('.stories li').length"


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder with stream/uci.")],
    sizes: Annotated[
        tuple[int, int], typer.Option(help="Headlines; fewer than 2,000 leave too little to scroll.")
    ] = (2000, 20_000),
    repeats: Annotated[int, typer.Option(min=1)] = 5,
    database: Annotated[
        str | None, typer.Option(help="Its collections are reused if they are filled.")
    ] = None,
) -> None:
    stream = islice(read_records(data / "stream/uci/articles.jsonl.gz"), max(sizes))
    records = [record.fields for record in stream]
    seconds: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    with samestory(**({"database": database} if database else {})) as server, sync_playwright() as playwright:
        url = f"http://{HOST}:{server.port}"
        for size in sizes:
            _fill(f"{url}/collections/headlines-{size}", records[:size])
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell") or shutil.which("chromium")
        )
        # The sizes take turns, so that a busy moment of the machine slows each alike.
        for size in sizes * repeats:
            page = browser.new_page(viewport={"width": 1360, "height": 900}, bypass_csp=True)
            for name, taken in _steps(page, f"{url}/#collections/headlines-{size}"):
                seconds[name][size].append(taken)
            page.close()
    table = [["ms until it is shown", *(f"{size:,}" for size in sizes), "ratio"]]
    for name, by_size in seconds.items():
        small, large = (1000 * median(by_size[size]) for size in sizes)
        table.append([name, f"{small:.0f}", f"{large:.0f}", f"{large / small:.2f}"])
    print(markdown(table))


def _fill(collection: str, records: Sequence[dict[str, Any]]) -> None:
    stored = httpx.put(collection).raise_for_status().json()["articles"]
    for start in range(stored, len(records), _BATCH):
        body = {"articles": records[start : start + _BATCH]}
        httpx.post(f"{collection}/articles", json=body, timeout=600).raise_for_status()


def _steps(page: Page, address: str) -> Iterator[tuple[str, float]]:
    def timed(act: Callable[..., object], argument: object, until: str = _SETTLED) -> float:
        started = time.perf_counter()
        act(argument)
        page.wait_for_function(until)
        return time.perf_counter() - started

    yield "the page and its top story, with nothing cached", timed(page.goto, address)
    yield (
        "the second largest story",
        timed(
            page.evaluate,
            "document.querySelectorAll('.stories a')[1].click()",
            f"location.hash.includes('story=') && document.activeElement.matches('h3') && {_SETTLED}",
        ),
    )
    for _ in range(_PAGES_SCROLLED):
        longer = f"{_ROWS} > {page.evaluate(_ROWS)}"
        yield "30 more stories, on scrolling", timed(page.evaluate, "scrollTo(0, 1e9)", longer)
    for name, word in _SEARCHES.items():
        found = (
            f"document.querySelector('.member mark')?.textContent.toLowerCase() === '{word}' && {_SETTLED}"
        )
        yield f"a search for {name}, with its top story", timed(page.goto, f"{address}?q={word}", found)


if __name__ == "__main__":
    typer.run(main)
