"""Taking the options as they were typed, since `core` checks them.

Typer would import Pydantic to see that text is text, and that is a fifth of a short command's time.
"""

from functools import partial
from typing import Any, get_type_hints


class AsTyped:
    """For a command or a group."""

    def parse_args(self: Any, ctx: Any, args: list[str]) -> list[str]:
        hints = get_type_hints(self.callback)
        for option in self.get_params(ctx):
            if not option.required:
                is_text = hints.get(option.name) in (str, str | None, list[str] | None)
                option.process_value = partial(_value, option, is_text)
        return super().parse_args(ctx, args)  # type: ignore[misc, no-any-return]


def _value(option: Any, is_text: bool, ctx: Any, value: Any) -> Any:
    if value is option.default or (is_text and value and "".join(value).isprintable()):
        return option.callback(ctx, option, value) if option.callback else value
    return type(option).process_value(option, ctx, value)
