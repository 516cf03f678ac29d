"""One line that says what is being learnt."""

from core.language import current, listed, tr
from core.text import columns_of
from tui.view.draw.canvas import Canvas, Span
from tui.view.frame import Frame, RunView

NAME = "\0"  # stands for a learner's name, which has a colour of its own


def draw_task(canvas: Canvas, frame: Frame) -> None:
    """The fullest sentence that fits."""
    forms = _sentences(frame)
    if frame.shows("parameters"):
        # A shorter sentence with the world's description is better than a long one without.
        forms[:0] = [[*form, (f"  {tr(frame.world.blueprint.about)}", "dim")] for form in forms[:2]]
    fitting = (form for form in forms if canvas.measure(form) <= canvas.width)
    canvas.spans(0, 0, next(fitting, forms[-1]))


def _sentences(frame: Frame) -> list[list[Span]]:
    noun = tr(frame.world.layout.noun)
    control = [seen for seen in frame.learners if seen.chooses and frame.has_choices]
    prediction = [seen for seen in frame.learners if seen not in control]
    V = "Vπ" if frame.has_choices else "V"
    reward = tr("total reward" if frame.world.mdp.gamma == 1 else "discounted reward")
    value = tr("{V}, the {reward} to expect from each {noun}", V=V, reward=reward, noun=noun)
    action = tr("the best action for each {noun}", noun=noun)
    if control and prediction:
        both = tr(
            "{one}; {other}.", one=_doing(prediction, tr("{V}", V=V)), other=_doing(control, action)
        )
        brief = tr("Learning {V} and {aim}.", V=V, aim=action)
        return [_coloured(both, prediction + control), [(brief, "bold")]]
    aims = [action if control else value] * 2
    if control and control == frame.controllers:
        aims[0] = tr("{aim}, by trial and error", aim=action)
    elif not control and frame.has_choices:
        aims[0] = tr("{aim} under the policy π", aim=value)
    learners = control or prediction
    named = [_coloured(tr("{clause}.", clause=_doing(learners, aim)), learners) for aim in aims]
    return [*named, [(tr("Learning {aim}.", aim=aims[-1]), "bold")]]


def _doing(learners: list[RunView], aim: str) -> str:
    """Such as "MC and TD learn Vπ", with a placeholder for each name."""
    one, who = len(learners) == 1, listed([NAME] * len(learners), most=len(learners))
    if all(seen.run.learner.knows_model for seen in learners):
        return tr("{who} computes {aim}" if one else "{who} compute {aim}", who=who, aim=aim)
    return tr("{who} learns {aim}" if one else "{who} learn {aim}", who=who, aim=aim)


def _coloured(sentence: str, learners: list[RunView]) -> list[Span]:
    """With each name in its place, and in its colour."""
    *joints, end = sentence.split(NAME, len(learners))
    spans: list[Span] = []
    for joint, seen in zip(joints, learners, strict=True):
        spans += [(joint, "bold"), (seen.title, f"{seen.style} bold")]
    if current() == "ja" and columns_of(learners[-1].title[-1]) == 2:  # no space between kanji
        end = end.lstrip()
    return [*spans, (end, "bold")]
