"""Which words of a page are translated."""

from coro.languages.texts import in_code, in_diagram, in_markdown

CODE = '''\
def job(name):
    """Wait, then
    print."""
    # It takes
    # two lines.
    yield "a # b"  # pause
    page = """
    # not a comment
    """  # noqa
'''


def test_only_comments_and_docstrings_change_in_code():
    assert in_code(CODE, str.upper) == (
        CODE.replace("Wait, then\n    print", "WAIT, THEN\n    PRINT")
        .replace("It takes\n    # two lines", "IT TAKES\n    # TWO LINES")
        .replace("pause", "PAUSE")
    )


def test_markdown_goes_by_heading_paragraph_and_row():
    seen = []
    page = "## Top\nOne\ntwo\n\n| a |\n| b |\n\n```python\nx = 1  # why\n\ny\n```\nEnd"
    assert in_markdown(page, lambda text: seen.append(text) or text) == page
    assert seen == ["Top", "One\ntwo", "| a |", "| b |", "why", "End"]


def test_code_in_a_diagram_stays():
    svg = '<text class="note">back</text><text class="code left">pop()</text>'
    assert in_diagram(svg, str.upper) == svg.replace("back", "BACK")


def test_a_comment_in_a_diagrams_code_is_translated():
    svg = '<text class="code">sleep(1) # warm up</text>'
    assert in_diagram(svg, str.upper) == svg.replace("warm up", "WARM UP")
