"""The `coro` command as a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from tiny_course import contents

from coro.commands.cli import main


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


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
def test_a_copy_that_is_killed_half_way_through_a_file_is_completed_later(tmp_path):
    main(["copy", str(tmp_path / "whole")])
    whole = contents(tmp_path / "whole")
    folder = tmp_path / "killed"
    main(["copy", str(folder)])
    for lesson in folder.glob("*.ipynb"):
        lesson.unlink()
    # The system kills a process at the byte with which a file passes the limit.
    program = """if True:
        import resource, signal, sys
        from coro.commands.cli import main
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        main(["copy", sys.argv[1]])"""
    assert subprocess.run([sys.executable, "-Bc", program, folder]).returncode < 0
    left = contents(folder)
    assert 20_000 in map(len, left.values())
    assert all(left[name] == whole[name] for name in left.keys() & whole.keys())

    assert main(["copy", str(folder)]) == 0
    assert contents(folder) == whole
