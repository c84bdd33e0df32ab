"""`quiz`: predict what a program prints, and hear why."""

import json
from html import escape
from string import ascii_uppercase as LETTERS
from textwrap import indent
from typing import Any

from coro.course.checker.markup import BAD, BOX, CALM, GOOD, block, card, inline, prose
from coro.course.questions.prediction import Choice, Quiz
from coro.course.work.records import VERSION
from coro.languages.texts import in_code
from coro.observe.messages import say, translated
from coro.views.portable import MARK

# The choices are folds, which need neither a kernel nor a script. They work without
# these rules, which only set them in a row with the open one's verdict below.
_STYLE = f"""<style>
.coro-prediction summary {{ display: block; }}
.coro-prediction summary::-webkit-details-marker {{ display: none; }}
.coro-prediction summary > strong {{ display: block; width: fit-content;
  padding: 0.2em 0.9em; border: 1px solid rgba(128, 128, 128, 0.6);
  border-radius: 4px; }}
.coro-prediction summary:hover > strong {{ border-color: {CALM}; }}
.coro-prediction [open] > summary > strong {{ border-color: {CALM};
  box-shadow: inset 0 0 0 2px {CALM}; }}
.coro-choices {{ display: flex; flex-wrap: wrap; gap: 0.2em 0.5em; }}
@supports selector(::details-content) {{
  .coro-choices details {{ display: contents; }}
  .coro-choices summary {{ min-width: 5em; max-width: min(24em, 100%); }}
  .coro-choices details::details-content {{ order: 1; width: 100%; }}
  .coro-choices details:not([open])::details-content {{ display: none; }}
}}
</style>"""


class PredictionCard:
    """The program beside its choices. A click explains that choice alone.

    The page keeps the clicks (etc/labextension/picks.js). In a round of review, counted
    from 1, they are kept apart from the first try. `is_own` marks a teacher's question.
    """

    def __init__(
        self, prediction: Quiz, review_round: int = 0, *, is_own: bool = False
    ) -> None:
        self._quiz, self._answer = prediction, prediction.answer
        self._round, self._is_own = review_round, is_own
        self._title = say(
            "Predict: {question}", question=translated(prediction.question)
        )
        self._program = in_code(prediction.program, translated)

    def __repr__(self) -> str:
        text = [self._title, indent(self._program, "    ")]
        for letter, choice in zip(LETTERS, self._quiz.choices, strict=False):
            face = indent(translated(choice.label) or choice.output, "    ")
            text.append(f"({letter}){face[3:]}")
        return "\n\n".join(text)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        # The mark keeps the HTML, which holds the answer, out of a lesson's source.
        return {"text/plain": repr(self), "text/html": self.html()}, MARK

    def html(self) -> str:
        program = block(self._program, python=True)
        folds = "".join(map(self._fold, range(len(self._quiz.choices))))
        # The z-index lifts the card above the overlays that turn slides and scroll.
        return (
            f'{_STYLE}<div class="coro-prediction" style="position: relative; '
            f"z-index: 1; border-left: 4px solid {CALM}; padding: 0.2em 0.9em 0; "
            f'line-height: 1.5"><strong>{inline(self._title)}</strong>'
            '<div style="display: flex; flex-wrap: wrap; align-items: flex-start">'
            f'<div style="margin-right: 1em; max-width: 100%">{program}</div>'
            '<div class="coro-choices" style="flex: 1 1 22em; min-width: 0; '
            f'max-width: 48em; margin-top: 0.4em">{folds}</div></div>'
            f'<span class="coro-question" title="{escape(self._blank_record())}">'
            "</span></div>"
        )

    def _blank_record(self) -> str:
        record = {
            "version": VERSION,
            "kind": "prediction",
            "name": self._quiz.name,
            "choices": [choice.output for choice in self._quiz.choices],
            "answer": self._answer,
        }
        if self._round:
            record |= {"kind": "review", "round": self._round}
        if self._is_own:
            record["own"] = True
        return json.dumps(record)

    def _fold(self, index: int) -> str:
        letter, choice = LETTERS[index], self._quiz.choices[index]
        if index == self._answer:
            title, colour = say("✓ {letter} is right", letter=letter), GOOD
        else:
            title, colour = say("✗ Not {letter}. Try again.", letter=letter), BAD
        verdict = card(title, prose(translated(choice.why)), colour)
        # Of the folds that share a name, only one is open at a time.
        return (
            f'<details name="coro-{escape(self._quiz.name)}">'
            f'<summary style="cursor: pointer"><strong>{letter}</strong>'
            f"{_face(choice)}</summary>{verdict}</details>"
        )


def _face(choice: Choice) -> str:
    if not choice.label:
        return block(choice.output)
    label = inline(translated(choice.label))
    return f'<div style="{BOX}; line-height: 1.35">{label}</div>'
