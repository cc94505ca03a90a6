"""The names that a release offers outside HTTP. This file also runs against the commit being recorded."""

import re
from importlib import import_module

from prometheus_client.metrics import MetricWrapperBase
from typer import Context
from typer.main import get_command


def surface(package="samestory"):
    metrics, cli, settings = (
        import_module(f"{package}.{name}") for name in ("metrics", "cli.main", "settings")
    )
    return {
        "commands": dict(_commands("samestory", get_command(cli.build_cli()))),
        "settings": {name: field.default for name, field in settings.Settings.model_fields.items()},
        "metrics": {
            each._name: {"type": each._type, "labels": list(each._labelnames)}
            for each in (*vars(metrics).values(), *getattr(metrics, "OF_WORK", {}).values())
            if isinstance(each, MetricWrapperBase)
        },
    }


def _commands(name, command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    options = [each for each in command.params if each not in arguments]
    flags = {flag: _parameter(each, command) for each in options for flag in each.opts + each.secondary_opts}
    yield name, {str(place): _parameter(each, command) for place, each in enumerate(arguments, 1)} | flags
    for child, subcommand in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {child}", subcommand)


def _parameter(parameter, command):
    choices = re.search(rf"{parameter.opts[0]} [\[<](\S+\|\S+)[\]>]", command.get_help(Context(command)))
    return {
        "required": parameter.required,
        "takes_value": not getattr(parameter, "is_flag", False),
        "repeats": parameter.multiple or parameter.nargs == -1,
        "choices": choices[1].split("|") if choices else [],
    }
