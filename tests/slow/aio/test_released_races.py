"""`aio.verify` finds the races that released libraries had, and passes their mends."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

TESTS = Path(__file__).with_name("released_races.py")


def run(test, packages, folder):
    """What plain pytest says, with these packages in front of the others."""
    install = [find_uv_bin(), "pip", "install", "-q", "--python", sys.executable]
    subprocess.run([*install, "--target", folder, *packages], check=True)
    plain = ["-c", os.devnull, "--noconftest", "-p", "no:cacheprovider"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *plain, TESTS, "-k", test],
        env=os.environ
        | {"PYTHONPATH": str(folder), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    return done.stdout


@pytest.mark.parametrize(
    ("test", "package", "old", "mended", "told"),
    [
        ("lock_to_itself", "aiorwlock", "1.1.0", "1.2.0", "raises AssertionError"),
        ("cancelled_waiter", "aiorwlock", "1.5.0", "1.5.1", "ends in a deadlock"),
        ("cleared", "async-lru", "2.0.3", "2.0.4", "raises KeyError"),
        ("no_cancellation", "async-timeout", "4.0.2", "4.0.3", "raises AssertionError"),
    ],
)
def test_an_old_release_fails_and_its_mend_passes(
    test, package, old, mended, told, tmp_path
):
    said = run(test, [f"{package}=={old}"], tmp_path / "old")
    assert "1 failed" in said and told in said and "aio.replay(main, [1" in said
    assert "1 passed" in run(test, [f"{package}=={mended}"], tmp_path / "mended")


def test_a_fastapi_app_sells_its_last_seat_twice_until_it_has_a_lock(tmp_path):
    said = run("a_shop", ["fastapi>=0.115,<1", "httpx>=0.28,<1"], tmp_path)
    assert "1 failed, 1 passed" in said and "::test_a_shop_without_a_lock" in said
    assert "raises AssertionError: assert [200, 200, " in said and "out of turn" in said
