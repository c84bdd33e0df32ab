"""The `coro` command as a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def locked(tmp_path):
    """A folder in which this user can save nothing."""
    if sys.platform == "win32":
        pytest.skip("chmod does not lock a folder on Windows")
    folder = tmp_path / "locked"
    folder.mkdir(mode=0o555)
    yield folder
    folder.chmod(0o755)


@pytest.mark.parametrize("command", ["start", "copy", "export"])
def test_a_folder_that_cannot_be_written_gets_one_line(command, locked):
    # Permissions bind root only once it has given up its right to override them.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    coro = Path(sys.executable).with_name("coro")
    done = subprocess.run(
        [*as_user, coro, command, locked], capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == (
        f"coro: cannot write to {locked}: Permission denied. Choose another folder.\n"
    )
