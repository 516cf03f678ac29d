"""The numbered styles. Each theme in tui/themes.py gives them their colours."""

HEAT = 16  # shades of a heat map: heat0 for the lowest value, heat15 for the highest
SERIES = 6  # colours for learners: series0 to series5, from a set that colour-blind eyes tell apart
LEARNER_STYLES = [f"series{i}" for i in range(SERIES)]


def learner_style(index: int) -> str:
    return LEARNER_STYLES[index % SERIES]
