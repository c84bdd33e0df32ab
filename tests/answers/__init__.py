"""Other answers to the exercises. Each module here is found by the proofs."""

from collections import defaultdict

RIGHT = defaultdict(list)
WRONG = defaultdict(list)


def right(name):
    """Mark a right answer that is written differently from the solution."""

    def mark(answer):
        RIGHT[name].append(answer)
        return answer

    return mark


def wrong(name, phrase):
    """Mark a plausible wrong answer, whose message must hold `phrase`."""

    def mark(answer):
        WRONG[name].append((answer, phrase))
        return answer

    return mark
