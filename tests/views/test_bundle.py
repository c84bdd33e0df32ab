import re

import pytest

from coro.views.stepper import bundle

LIBRARY = "export function a() {}\nexport const b = 1;\nconst [hidden, c] = [2, 3];\n"


@pytest.fixture
def join(tmp_path, monkeypatch):
    def join(main):
        (tmp_path / "library.js").write_text(LIBRARY)
        (tmp_path / "main.js").write_text(main)
        return bundle.script("main.js")

    monkeypatch.setattr(bundle, "RENDERER", tmp_path)
    return join


def test_the_joined_modules_define_no_name_twice():
    script = bundle.script("widget.js")
    names = re.findall(r"^(?:function|class|const) (\w+)", script, re.MULTILINE)
    assert "recordedStepper" in names
    assert len(names) == len(set(names))
    assert not re.search(r"^(import|export) |</script|<!--", script, re.MULTILINE)


def test_a_module_comes_once_and_before_it_is_needed(join):
    script = join(
        'import {\n  a,\n  b,\n} from "./library.js";\n'
        'import { a } from "./library.js";\n'
        "export async function main() {}\n"
    )
    assert [line for line in script.splitlines() if line] == [
        "function a() {}",
        "const b = 1;",
        "const [hidden, c] = [2, 3];",
        "async function main() {}",
    ]


@pytest.mark.parametrize(
    "line",
    [
        'import { a as other } from "./library.js";',
        'import * as library from "./library.js";',
        'import library from "./library.js";',
        'import "./library.js";',
        "import { a } from './library.js';",
        'import { a } from "../library.js";',
        'import { html } from "lit";',
        'import("./library.js");',
        "import.meta.url;",
        "export default function main() {}",
        "export { one, two };",
        'export * from "./library.js";',
        'export { a } from "./library.js";',
        "export const { a, b } = Math;",
        "const { a, b } = Math;",
        "var a = 1;",
    ],
)
def test_what_joining_could_change_is_refused_and_quoted(join, line):
    with pytest.raises(ValueError, match=f"main.js cannot .* `{re.escape(line)}`"):
        join(f"{line}\n")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("function hidden() {}", "library.js and main.js both declare hidden"),
        ("export class c {}", "library.js and main.js both declare c"),
        ("let [x, b] = [];", "library.js and main.js both declare b"),
        ('import { c } from "./library.js";', "imports c, which library.js lacks"),
        ('import { d } from "./main.js";', "main.js imports main.js: a circle"),
    ],
)
def test_a_clash_a_missing_export_and_a_circle_are_refused(join, line, message):
    with pytest.raises(ValueError, match=message):
        join(f'import {{ a }} from "./library.js";\n{line}\n')
