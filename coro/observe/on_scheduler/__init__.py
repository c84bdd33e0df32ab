"""Recording a run of coro's own scheduler, as its listener."""
