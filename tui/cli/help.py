"""`--help` in another language. Typer's own page knows only English, and wraps by letters."""

from collections.abc import Iterator
from typing import Any

from typer.core import TyperGroup

from core.language import current, tr
from core.text import columns_of
from tui.cli.parsing import AsTyped

NAMES = 24  # columns for an option and its value


class TranslatedHelp:
    """Mixed into a command. Its texts are the keys of the catalogue, so none needs marking."""

    def format_help(self, ctx: Any, formatter: Any) -> None:
        if current() == "en":
            super().format_help(ctx, formatter)  # type: ignore[misc]
        else:
            formatter.write("\n".join(_page(ctx, formatter.width)))


class Group(AsTyped, TranslatedHelp, TyperGroup):
    pass


def _page(ctx: Any, width: int) -> Iterator[str]:
    from tui.view.draw.canvas import Canvas

    command, wrap = ctx.command, Canvas(width, 1).wrap
    parameters = command.get_params(ctx)
    arguments = [(p.metavar, p) for p in parameters if p.param_type_name == "argument"]
    options = [(p.get_help_record(ctx)[0], p) for p in parameters if p.param_type_name == "option"]
    commands = getattr(command, "commands", {})
    usage = [tr("[OPTIONS]"), *(name for name, _ in arguments), *[tr("COMMAND")] * bool(commands)]
    yield tr("Usage: {command} {usage}", command=ctx.command_path, usage=" ".join(usage))
    yield ""
    yield from (f"  {line}".rstrip() for line in wrap(tr(command.help), width - 2))
    for heading, rows in (
        (tr("Arguments:"), [(name, _about(p)) for name, p in arguments]),
        (tr("Options:"), [(name, _about(p)) for name, p in options]),
        (tr("Commands:"), [(name, tr(x.help)) for name, x in commands.items()]),
    ):
        if rows:
            yield f"\n{heading}"
        indent = min(NAMES, max((columns_of(name) for name, _ in rows), default=0))
        for name, about in rows:
            lines = [""] * (len(name) > indent) + wrap(about, width - indent - 4)
            yield from (
                f"  {'' if i else name:<{indent}}  {x}".rstrip() for i, x in enumerate(lines)
            )


def _about(parameter: Any) -> str:
    text = tr(parameter.help or "")
    if parameter.show_default and parameter.default is not None and parameter.default is not False:
        text += tr(" [default: {value}]", value=parameter.default)
    return text
