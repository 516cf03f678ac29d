"""World files: a table of transitions or a map, in TOML. Nothing in a file is run as code."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.language import later, tr
from core.mdp import MDP
from core.toml_files import at, read_toml
from core.worlds.common import GAMMA, HORIZON, Demo
from core.worlds.files.maps import read_map
from core.worlds.files.parameters import Parameters, Unused
from core.worlds.files.schema import WorldFile, repeats
from core.worlds.files.tables import read_table
from core.worlds.layouts import Layout
from core.worlds.names import checked_name, remark
from core.worlds.world import Blueprint


def read_blueprint(path: str) -> Blueprint:
    """Read and check the file once. Changing a parameter later does not touch the disk."""
    file = read_toml(path, WorldFile)
    with at(path):
        if (file.grid is None) == (file.transitions is None):
            raise InputError(tr("A world needs either transitions or a [grid], and not both."))
        with at("name"):
            name = checked_name(file.name or Path(path).stem)
        with at("about"):
            about = checked_name(" ".join(file.about.split()) or later("A world from a file."))
        gamma = float(GAMMA.parse(file.gamma))
        horizon = None if file.horizon is None else int(HORIZON.parse(file.horizon))
        parameters = Parameters(file.parameters)
        builder, notes = (read_table if file.grid is None else read_map)(file, parameters, gamma)
        options = parameters.options()
    unused = [option.name for option in options if isinstance(option, Unused)]
    notes += remark(tr("Declared under parameters, but not used"), unused)
    notes += repeats("parameters", map(checked_name, file.parameters))

    def build(**values: float) -> tuple[MDP, Layout]:
        with at(path):
            return builder(values)

    def refuse_idle(settings: Mapping[str, Any]) -> None:
        for option in options:
            if (
                option.name in unused
                and option.parse(settings.get(option.name, option.default)) != option.default
            ):
                raise InputError(
                    tr("{name} cannot be changed: nothing in this world uses it.", name=option.name)
                )

    # Under the random policy, a walk through a map can take all but for ever.
    demo = Demo() if file.grid is None else Demo(("q-learning",))
    return Blueprint(
        name,
        about,
        build,
        options,
        demo,
        horizon=horizon,
        source=path,
        notes=tuple(notes),
        refuse_idle=refuse_idle,
    )
