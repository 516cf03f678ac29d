"""The options that several commands share. They arrive as text, and `core` checks them."""

import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option
from typer.core import TyperCommand, TyperOption

from core import language
from core.errors import InputError, unknown
from core.language import tr
from tui.cli.help import TranslatedHelp
from tui.cli.parsing import AsTyped
from tui.glyphs import visible

if TYPE_CHECKING:
    from core import Setup, World

Text = str | None
Json = Annotated[bool, Option("--json", help="Print JSON, at full precision.")]
Force = Annotated[bool, Option("--force", help="Replace files that exist already.")]


def text_option(flag: str, metavar: str, about: str) -> Any:
    return Option(flag, metavar=metavar, help=about, show_default=False)


Episodes = Annotated[str | None, text_option("--episodes", "N", "Run this many episodes.")]
Plot = Annotated[str | None, text_option("--plot", "FILE", "Draw it: .png, .svg or .pdf.")]
Steps = Annotated[str | None, text_option("--steps", "N", "Take this many samples.")]
Threads = Annotated[Text, text_option("--threads", "N", "By default, one a core.")]
Weights = Annotated[
    Text, text_option("--weights", "NAME", "μ: start (default), occupancy or uniform.")
]
LANG = inspect.Parameter(
    "lang",
    inspect.Parameter.KEYWORD_ONLY,
    default=None,
    annotation=Annotated[
        str | None, text_option("--lang", "en|ja", "The language; by default the locale's.")
    ],
)


def _complete_world(incomplete: str) -> list[str]:
    from core.worlds import WORLDS

    return [name for name in WORLDS if name.startswith(incomplete)]


def _complete_learner(incomplete: str) -> list[str]:
    from core.learners import LEARNERS

    return [name for name in LEARNERS if name.startswith(incomplete)]


@dataclass(frozen=True)
class WorldChoices:
    world: Annotated[
        str,
        Argument(
            metavar="[WORLD]",
            help="A built-in name; a .toml, .csv or .npz file; FILE.py:NAME; or gym:ID.",
            autocompletion=_complete_world,
        ),
    ] = "corridor"
    sets: Annotated[
        list[str] | None, text_option("--set", "NAME=VALUE", "Set a parameter (repeatable).")
    ] = None
    p: Annotated[str | None, text_option("--p", "X", "The same as --set p=X.")] = None
    gamma: Annotated[str | None, text_option("--gamma", "X", "The discount.")] = None
    start: Annotated[str | None, text_option("--start", "STATE", "Always start here.")] = None
    horizon: Annotated[str | None, text_option("--horizon", "H", "End after H steps.")] = None
    policy: Annotated[
        str | None,
        text_option(
            "--policy", "P", 'random, optimal, an action, or "1=right 2=left:0.3+right:0.7".'
        ),
    ] = None

    def load(self, changes: list[str] | None = None) -> "World":
        from core.options import plain
        from core.worlds import load_world

        flags = {"p": self.p, "gamma": self.gamma, "start": self.start, "horizon": self.horizon}
        settings = {name: value for name, value in flags.items() if value is not None}
        for item in self.sets or ():
            name, equals, value = (part.strip() for part in item.replace("＝", "=").partition("="))
            if not equals:
                raise InputError(
                    tr("Write --set {item} as NAME=VALUE, like --set p=0.25.", item=item)
                )
            if settings.setdefault(plain(name) if plain(name).isascii() else name, value) != value:
                raise InputError(tr("{name} is set twice, to different values.", name=name))
        if changes:
            if "change" in settings:
                raise InputError(tr("Give --change or --set change=..., not both."))
            settings["change"] = "; ".join(changes)
        world = load_world(self.world, **settings)
        for note in world.notes:
            print(visible(f"{self.world}: {note}"), file=sys.stderr)
        return world


@dataclass(frozen=True)
class LearnerChoices(WorldChoices):
    learners: Annotated[
        list[str] | None,
        Option(
            "--learner",
            metavar="NAME[:OPTION=VALUE,...]",
            help="For example td:alpha=0.05 (repeatable). See `valuelab list`.",
            autocompletion=_complete_learner,
        ),
    ] = None
    behaviour: Annotated[
        str | None,
        Option(
            "--behaviour",
            "--behavior",
            metavar="P",
            help="The policy that off-policy learners follow.",
            show_default=False,
        ),
    ] = None
    alpha: Annotated[
        str | None, text_option("--alpha", "A", "Step size: a number, 1/n or auto.")
    ] = None
    epsilon: Annotated[
        str | None, text_option("--epsilon", "E", "A number, decay, or as in linear:1:0.1:5000.")
    ] = None
    initial: Annotated[str | None, text_option("--initial", "V", "The first estimates.")] = None
    seed: Annotated[int, Option(metavar="N", help="The seed of the random generator.")] = 0
    cutoff: Annotated[
        int | None, text_option("--cutoff", "N", "The most steps in one episode.")
    ] = None
    changes: Annotated[
        list[str] | None,
        text_option("--change", "STEP:NAME=VALUE", "Change the world then (repeatable), or none."),
    ] = None

    def load(self, changes: list[str] | None = None) -> "World":
        return super().load(changes or self.changes)

    def setup(self) -> "Setup":
        from core import Setup

        return Setup.of(self.load(), self.learners, **self.keywords())

    def keywords(self) -> dict[str, Any]:
        """Those that `core.compare` takes under the same names."""
        names = "policy", "behaviour", "seed", "cutoff", "alpha", "epsilon", "initial"
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class RunChoices(LearnerChoices):
    paths: Annotated[
        list[str] | None, text_option("--path", "PATH", 'Learn from "2 1 1 goal" (repeatable).')
    ] = None
    experience: Annotated[
        str | None, text_option("--experience", "FILE", "Learn from the episodes in a CSV file.")
    ] = None

    def setup(self) -> "Setup":
        from dataclasses import replace

        from core.experience import parse_paths, read_experience

        if self.paths and self.experience is not None:
            raise InputError(
                tr("Give --path or --experience, not both: their order would be a guess.")
            )
        setup = super().setup()
        if self.paths:
            return replace(setup, experience=parse_paths(setup.world, self.paths))
        if self.experience is not None:
            return replace(setup, experience=read_experience(setup.world, self.experience))
        return setup


class Command(AsTyped, TranslatedHelp, TyperCommand):
    """Refuses an option that takes one value and is given two. Typer would keep only the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option in () if ctx.resilient_parsing else given:  # a shell's Tab key gets no errors
            single = isinstance(option, TyperOption) and not (option.multiple or option.is_flag)
            if single and given.count(option) > 1:
                raise InputError(
                    tr("{opts} is given more than once. It takes one value.", opts=option.opts[0])
                )
        return super().parse_args(ctx, args)


def use_language(given: str | None) -> None:
    """The language that was typed, or else the locale's, which also words the refusal."""
    from core.options import plain

    language.use(None)
    if given is not None:
        if (name := plain(given).casefold()) not in language.LANGUAGES:
            raise unknown("language", given, language.LANGUAGES)
        language.use(name)


def with_choices(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take a dataclass of options as one parameter; Typer sees each field.

    Every command also gets --lang.
    """
    own = inspect.signature(command).parameters
    groups = {name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)}
    fields = {name: inspect.signature(own[name].annotation).parameters for name in groups}

    @functools.wraps(command)
    def gathered(lang: str | None, **given: Any) -> None:
        # JSON is for programs, so the locale does not change it.
        use_language(lang or ("en" if given.get("json") else None))
        for name, group in groups.items():
            given[name] = group(**{field: given.pop(field) for field in fields[name]})  # type: ignore[operator]
        command(**given)

    flat = [p for name in own for p in (fields[name].values() if name in groups else [own[name]])]
    flat.append(LANG)
    keywords = [p.replace(kind=p.KEYWORD_ONLY) for p in flat]
    vars(gathered)["__signature__"] = inspect.Signature(keywords)
    gathered.__annotations__ = {p.name: p.annotation for p in flat}
    return gathered
