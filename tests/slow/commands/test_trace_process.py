"""The ways in which a script under `coro trace` can end."""

import signal
import sys
import time

import pytest
from traced_scripts import ENDLESS, TRACE, WORKERS, finish, page_in, start, trace

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals or fork")


@pytest.mark.parametrize(
    ("ending", "status", "said"),
    [("sys.exit()", 0, ""), ("sys.exit(3)", 3, ""), ("sys.exit('why')", 1, "why\n")],
)
def test_the_exit_status_is_the_scripts(ending, status, said, tmp_path):
    source = f"import asyncio, sys\nasync def main(): {ending}\nasyncio.run(main())"
    got, _, err = trace(tmp_path, source)
    assert (got, err.partition("coro: wrote")[0]) == (status, said)


@posix
@pytest.mark.parametrize(
    "wait", ["await asyncio.sleep(600)", "while True: pass", "time.sleep(600)"]
)
@pytest.mark.parametrize(
    "run", ["asyncio.run", "asyncio.new_event_loop().run_until_complete"]
)
def test_ctrl_c_leaves_a_page_however_often_it_is_pressed(wait, run, tmp_path):
    (tmp_path / "script.py").write_text(f"""\
import asyncio, time
async def main():
    await asyncio.sleep(0)
    print("waiting", flush=True)
    {wait}
{run}(main())""")
    process = start(tmp_path, *TRACE, "script.py")
    assert process.stdout.readline() == "waiting\n"
    for _ in range(2_000):
        if process.poll() is not None or (tmp_path / "run.html").exists():
            break
        process.send_signal(signal.SIGINT)
        time.sleep(0.02)
    status, _, err = finish(process)
    assert status in (130, -signal.SIGINT)
    assert "coro: This run is not complete: it was interrupted" in err
    assert "printed waiting" in page_in(tmp_path)


def test_the_limit_names_the_option_that_raises_it(tmp_path):
    status, _, err = trace(tmp_path, ENDLESS, "--max-steps", "20", "-o", "a.html")
    line = (
        "The script was stopped at the limit of 20 steps. To let it run longer: "
        "`coro trace --max-steps 100`."
    )
    assert (status, err.splitlines()[0]) == (1, f"coro: {line}")
    assert line in page_in(tmp_path, "a.html")


def test_a_file_that_the_script_puts_in_the_pages_place_is_kept(tmp_path):
    source = f"{WORKERS}with open('run.html', 'w') as file: file.write('mine')"
    assert "run-2.html" in trace(tmp_path, source)[2]
    assert page_in(tmp_path) == "mine"
    assert "Ada is done" in page_in(tmp_path, "run-2.html")


def test_a_coding_line_is_obeyed(tmp_path):
    source = "# coding: latin-1\n" + WORKERS.replace("Ada", "Zoë")
    (tmp_path / "script.py").write_text(source, encoding="latin-1")
    assert finish(start(tmp_path, *TRACE, "script.py"))[0] == 0
    assert "printed Zoë is done" in page_in(tmp_path)


def test_a_process_pool_finds_the_scripts_functions_and_classes(tmp_path):
    source = """\
import asyncio, concurrent.futures, multiprocessing
class Answer: pass
def work(): return Answer()
async def main():
    context = multiprocessing.get_context("spawn")
    with concurrent.futures.ProcessPoolExecutor(1, context) as pool:
        print(type(await asyncio.get_running_loop().run_in_executor(pool, work)))
if __name__ == "__main__": asyncio.run(main())"""
    assert trace(tmp_path, source)[:2] == (0, "<class '__main__.Answer'>\n")


@posix
def test_only_the_parent_of_a_fork_writes_a_page(tmp_path):
    _, _, err = trace(tmp_path, f"import os\nif os.fork(): os.wait()\n{WORKERS}")
    assert err.count("coro: wrote") == 1


def test_a_script_that_closes_its_streams_still_gets_its_page(tmp_path):
    source = f"{WORKERS}import sys\nsys.stdout.close()\nsys.stderr.close()"
    assert trace(tmp_path, source)[0] == 0
    assert "Ada is done" in page_in(tmp_path)


@posix
def test_a_script_that_waits_for_its_own_handler_of_ctrl_c_is_in_no_deadlock(tmp_path):
    (tmp_path / "script.py").write_text("""\
import asyncio, signal
loop, done = asyncio.new_event_loop(), asyncio.Event()
signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(done.set))
loop.call_later(0.01, lambda: print("waiting", flush=True))
loop.run_until_complete(done.wait())
print("goodbye")""")
    process = start(tmp_path, *TRACE, "script.py")
    assert process.stdout.readline() == "waiting\n"
    time.sleep(0.3)
    process.send_signal(signal.SIGINT)
    assert finish(process)[:2] == (0, "goodbye\n")


def test_the_scripts_output_is_encoded_as_under_python(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii:replace")
    assert trace(tmp_path, "print('Zoë')")[1] == "Zo?\n"
