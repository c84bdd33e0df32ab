"""`quiz`: predict what a program prints, and hear why."""

from functools import partial
from string import ascii_uppercase as LETTERS
from textwrap import indent

import ipywidgets

from coro.course.catalog import lookup_quiz
from coro.course.markup import BAD, BOX, GOOD, block, card, inline, prose
from coro.course.questions.panel import Panel, row
from coro.course.questions.prediction import Choice, Quiz
from coro.views.portable import StaticForm


class QuizPanel(Panel):
    """The program beside its choices. A click explains that choice alone."""

    def __init__(self, question: Quiz) -> None:
        super().__init__()
        self._quiz, self._answer = question, question.answer
        self._title = f"Predict: {question.question}"
        self.buttons = [
            ipywidgets.Button(description=letter, layout={"width": "auto"})
            for letter in LETTERS[: len(question.choices)]
        ]
        choices = []
        for index, choice in enumerate(question.choices):
            button = self.buttons[index]
            button.on_click(self.callback(partial(self.choose, index)))
            choices.append(
                ipywidgets.VBox(
                    [button, ipywidgets.HTML(_face(choice))],
                    layout={
                        "flex": "1 1 auto",
                        "min_width": "5em",
                        "max_width": "24em",
                    },
                )
            )
        program = ipywidgets.HTML(
            block(question.program, python=True),
            layout={"margin": "0 1em 0 0", "max_width": "100%"},
        )
        beside = ipywidgets.VBox(
            [row(choices), self.feedback],
            layout={"flex": "1 1 22em", "max_width": "48em", "margin": "0.3em 0 0 0"},
        )
        title = ipywidgets.HTML(f"<strong>{inline(self._title)}</strong>")
        self.show([title, row([program, beside])])

    def choose(self, index: int) -> None:
        """Give the answer at that position."""
        right, button = index == self._answer, self.buttons[index]
        button.description = f"{LETTERS[index]} {'✓' if right else '✗'}"
        button.button_style = "success" if right else ""
        self.say(self._verdict(index))

    def static_form(self) -> StaticForm:
        text = [self._title, indent(self._quiz.program, "    ")]
        html = [block(self._quiz.program, python=True)]
        for index, choice in enumerate(self._quiz.choices):
            face = indent(choice.label or choice.output, "    ")
            text.append(f"({LETTERS[index]}){face[3:]}")
            html.append(
                f'<details><summary style="cursor: pointer"><strong>{LETTERS[index]}'
                '</strong> <span style="display: inline-block; vertical-align: top; '
                f'max-width: 85%; margin: -0.4em 0 0.4em 0.6em">{_face(choice)}</span>'
                f"</summary>{self._verdict(index)}</details>"
            )
        html.insert(1, prose("Make your guess, then open it."))
        return {
            "text/plain": "\n\n".join(text),
            "text/html": card(self._title, "".join(html)),
        }

    def _verdict(self, index: int) -> str:
        why = prose(self._quiz.choices[index].why)
        if index == self._answer:
            return card(f"✓ {LETTERS[index]} is right", why, GOOD)
        return card(f"✗ Not {LETTERS[index]}. Try again.", why, BAD)


def _face(choice: Choice) -> str:
    if not choice.label:
        return block(choice.output)
    return f'<div style="{BOX}; line-height: 1.35">{inline(choice.label)}</div>'


def quiz(name: str) -> QuizPanel:
    """Ask the prediction question of that name."""
    return QuizPanel(lookup_quiz(name))
