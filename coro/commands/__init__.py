"""The `coro` command, with a file for each verb. Start at `cli.py`."""
