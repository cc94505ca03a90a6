"""samestory compare"""

import json
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from samestory.cli.options import DeviceOption, JsonOption, ModelOption, ModelsOption
from samestory.errors import InputError
from samestory.files import read_text
from samestory.tasks import AUTO_MODEL, TASKS, Method, Task

_QUESTIONS: dict[Task, str] = {"granular": "same event", "abstract": "same topic"}
_SHOWN_DETAILS = 8


def compare(
    a: Annotated[Path, typer.Argument(metavar="A.txt", help="An article, as text or HTML.")],
    b: Annotated[Path, typer.Argument(metavar="B.txt", help="The other article.")],
    as_json: JsonOption = False,
    method: Annotated[Method, typer.Option(help="What decides. Topics have no `fast`.")] = "hybrid",
    model: ModelOption = AUTO_MODEL,
    models: ModelsOption = None,
    device: DeviceOption = None,
) -> None:
    """Say whether two articles report the same event, and whether they share a topic."""
    from samestory.records.article import Article
    from samestory.scoring.engine import Engine
    from samestory.scoring.reading import Reading
    from samestory.scoring.verdicts import Question, verdicts
    from samestory.settings import read_settings
    from samestory.text.content import content_of

    settings = read_settings(models=models, device=device)
    articles = []
    for path in (a, b):
        text = read_text(path)
        try:
            articles.append(Article.from_record(text, settings.max_article_chars))
            content_of(articles[-1])
        except InputError as error:
            raise InputError(error.code, f"{path}: {error.detail}") from None
    replies = {}
    with closing(Engine.from_settings(settings)) as engine:
        scorer = engine.scorer(model)
        for task in filter(scorer.bundle.tasks.__contains__, TASKS):
            pair = Reading.of(scorer, articles[0], task), Reading.of(scorer, articles[1], task)
            asked = "hybrid" if (task, method) == ("abstract", "fast") else method
            replies[task] = verdicts(scorer, [pair], Question(task, asked, explain=True))[0]
    typer.echo(json.dumps(replies, indent=2) if as_json else _summary(replies, {"a": a, "b": b}))


def _summary(replies: dict[Task, dict[str, Any]], paths: dict[str, Path]) -> str:
    lines = []
    for task, reply in replies.items():
        answer = "yes, a copy" if reply.get("relation") == "copy" else "yes" if reply["similar"] else "no"
        lines.append(f"{_QUESTIONS[task]}: {answer} (probability {reply['probability']:.2f})")
        for side, shares in (reply.get("topics") or {}).items():
            lines.append(f"topic of {paths[side]}: {max(shares, key=shares.get)}")
    first = next(iter(replies.values()))
    for key, label in (
        ("shared", "shared"),
        ("only_a", f"only in {paths['a']}"),
        ("only_b", f"only in {paths['b']}"),
    ):
        if details := first["evidence"][key][:_SHOWN_DETAILS]:
            lines.append(f"{label}: {', '.join(detail['text'] for detail in details)}")
    lines += [f"warning: {paths[each['article']]}: {each['message']}" for each in first["warnings"]]
    return "\n".join(lines)
