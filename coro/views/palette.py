"""The colours of tasks, by position in a trace."""

# Okabe and Ito's set for colour-blind readers, without its black and its pale yellow,
# and two of Paul Tol's. Colour never stands alone: every lane also has its name.
TASK_COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#999933",
    "#AA4499",
)


def task_colour(position: int) -> str:
    return TASK_COLOURS[position % len(TASK_COLOURS)]
