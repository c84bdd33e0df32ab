"""Following asyncio's tasks, step by step, into a Trace."""
