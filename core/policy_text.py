"""Reading a policy as it is typed: names, STATE=ACTION entries and probabilities."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from core.errors import InputError, unknown
from core.language import later, tr
from core.options import parse_number, plain

EQUALS = re.compile(r"[=＝]\s*")
GAP = re.compile(r"[\s,;，；、]+")
SHARE = re.compile(r"(.+?)[:：]\s*([\d.．/]+(?:[eE]-?\d+)?)(?:[\s,;，；、+＋]+|$)", re.DOTALL)
HOW = later(
    "Write random, optimal, an action's name, or STATE=ACTION entries such as \"1=right "
    '2=left:0.3+right:0.7".'
)


def fold(name: str) -> str:
    """A name without what a typist may vary: case, width and spaces."""
    return "".join(plain(name).casefold().split())


class Names:
    """Finds names as they are typed. An exact match comes first, then one that is merely alike."""

    def __init__(self, kind: str, names: Sequence[str], *, timed: bool = False) -> None:
        self.kind, self.names = kind, names
        self.exact: dict[str, list[int]] = {}
        for i, name in enumerate(names):
            stem, _, time = name.rpartition("@")
            if timed and stem and time.isdecimal():  # a bare STATE means STATE@T for every T
                self.exact.setdefault(stem, []).append(i)
        self.exact.update((name, [i]) for i, name in enumerate(names))
        self.alike: dict[str, list[str]] = {}

    def matches(self, typed: str) -> list[str]:
        for name in (typed, typed.strip()):
            if name in self.exact:
                return [name]
        if not self.alike:
            for name in self.exact:
                self.alike.setdefault(fold(name), []).append(name)
        return self.alike.get(fold(typed), [])

    def find(self, typed: str) -> list[int]:
        matches = self.matches(typed)
        if len(matches) > 1:
            raise InputError(
                tr(
                    "{typed!r} could mean {one!r} or {other!r}.",
                    typed=typed.strip(),
                    one=matches[0],
                    other=matches[1],
                )
            )
        if not matches:
            raise unknown(self.kind, typed.strip(), self.exact)
        return self.exact[matches[0]]


def shares(text: str, actions: Names) -> list[tuple[str, float]] | None:
    """The actions and probabilities of "left:0.3+right:0.7", if the text has that form."""
    found, at, text = [], 0, text.strip()
    while not actions.matches(text) and (share := SHARE.match(text, at)):
        found.append((share[1], share[2]))
        at = share.end()
    return [(name, parse_number(p)) for name, p in found] if found and at == len(text) else None


def split(text: str, states: Names, actions: Names) -> Iterator[tuple[str, str]]:
    """The entries of "0,0=up, 0,1=left". Names may themselves hold commas, spaces and = signs,
    so each cut goes where it leaves known names on both sides."""
    most_gaps = max(len(GAP.findall(name)) for name in actions.names) + 3
    if ":" in plain(text):  # each action may come with a probability
        most_gaps *= len(actions.names)

    def is_choice(typed: str) -> bool:
        names = [name for name, _ in shares(typed, actions) or [(typed, 1)]]
        return all(map(actions.matches, names))

    def state_at(start: int) -> tuple[str, int] | None:
        """A state and where its action begins. If no known state fits, the text before =."""
        signs = islice(EQUALS.finditer(text, start), 8)
        found = [(text[start : sign.start()], sign.end()) for sign in signs]
        return max(found, key=lambda entry: bool(states.matches(entry[0])), default=None)

    def fit(cut: re.Match[str]) -> tuple[bool, bool]:
        following = state_at(cut.end())
        return is_choice(text[begin : cut.start()]), (
            bool(states.matches(following[0])) if following else cut.end() == len(text)
        )

    text += ";"
    position = gap.end() if (gap := GAP.match(text)) else 0
    while position < len(text):
        if not (entry := state_at(position)):
            raise InputError(
                tr(
                    "Cannot read the policy at {text!r}. {how}",
                    text=text[position:][:-1][:40],
                    how=tr(HOW),
                )
            )
        state, begin = entry
        cut = max(islice(GAP.finditer(text, begin), most_gaps), key=fit, default=None)
        yield state, text[begin : cut.start() if cut else -1]
        position = cut.end() if cut else len(text)
