"""Changes of a world's settings at given steps, written as "1000:p=0.25; 2000:p=0.5,slip=0"."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from core import limits
from core.errors import InputError
from core.language import tr
from core.options import Option, plain, split_options

CHANGE = "change"  # the setting that holds them
NONE = "none"
STEP = Option("The step of a change", 1, "the steps before it", 1, limits.STEPS, "integer")
Made = TypeVar("Made")


class Scheduled(NamedTuple):
    step: int  # it is made once so many steps, and their updates, are over
    settings: Mapping[str, str]

    def __str__(self) -> str:
        return f"{self.step}:{','.join(f'{name}={x}' for name, x in self.settings.items())}"


def parse_changes(given: object) -> tuple[Scheduled, ...]:
    """From one text, a list of them, or {1000: {"p": 0.25}}. They come out in order of time."""
    if isinstance(given, Mapping) and all(isinstance(x, Mapping) for x in given.values()):
        given = [Scheduled(step, settings) for step, settings in given.items()]
    texts = given if isinstance(given, list | tuple) else [given]
    items = [item.strip() for text in texts for item in plain(str(text)).split(";")]
    if [item.lower() for item in items] == [NONE]:
        return ()
    found: dict[int, dict[str, str]] = {}
    for item in items:
        step, _, settings = item.partition(":")
        if "=" not in settings:
            raise InputError(
                tr(
                    "Write the change {item!r} as STEP:NAME=VALUE, like 1000:p=0.25.",
                    item=item[:60],
                )
            )
        together = found.setdefault(int(STEP.parse(step)), {})
        for name, value in split_options(item, settings).items():
            if together.setdefault(name, value) != value:
                raise InputError(
                    tr(
                        "{name} is changed twice at step {step}, to different values.",
                        name=name,
                        step=step,
                    )
                )
    limits.check("changes", len(found), limits.CHANGES)
    return tuple(Scheduled(step, found[step]) for step in sorted(found))


def written(changes: Iterable[Scheduled]) -> str:
    return "; ".join(map(str, changes)) or NONE


def after_each(
    changes: Iterable[Scheduled],
    settings: Mapping[str, Any],
    make: Callable[[Mapping[str, Any]], Made],
) -> Iterator[Made]:
    """What `make` gives for the settings as each change leaves them. An error names the change."""
    settings = {**settings, CHANGE: NONE}
    for change in changes:
        settings = {**settings, **change.settings}
        try:
            if CHANGE in change.settings:
                raise InputError("A change cannot hold changes.")
            yield make(settings)
        except InputError as error:
            raise InputError(
                tr("In the change at step {step:,}: {error}", step=change.step, error=error)
            ) from None


def check_reached(change: Scheduled, steps: int) -> None:
    if change.step >= steps:
        raise InputError(
            tr(
                "The change after step {last:,} would have no effect on a run of {steps:,} "
                "steps. Make it earlier, or the run longer.",
                last=change.step,
                steps=steps,
            )
        )
