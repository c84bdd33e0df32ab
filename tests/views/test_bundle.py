"""The renderer's modules mean the same when they are joined as text."""

import re

from coro.views.stepper import bundle

DECLARED = r"(?m)^(?:async )?(?:function\*?|class|const|let) (\w+|\[[\w, ]+\])"


def test_the_joined_modules_define_no_name_twice():
    names = re.findall(r"\w+", " ".join(re.findall(DECLARED, bundle.WIDGETS)))
    assert "recordedStepper" in names
    assert len(names) == len(set(names))


def test_they_have_only_the_forms_that_joining_keeps():
    refused = r"(?m)^ *(import|export)\b|^var |^(const|let) \{|import[(.]|</script|<!--"
    assert not re.search(refused, bundle.WIDGETS)


def test_each_module_imports_only_what_another_exports():
    for module in bundle.RENDERER.glob("*.js"):
        for found in bundle.IMPORT.finditer(f"\n{bundle.read(module.name)}"):
            wanted = re.findall(r"\w+", found[0].partition("{")[2].partition("}")[0])
            exported = re.findall(r"(?m)^export \w+ (\w+)", bundle.read(found[1]))
            assert set(wanted) <= set(exported), module.name
