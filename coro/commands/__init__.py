"""The `coro` command."""
