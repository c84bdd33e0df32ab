"""Lesson 18: `async with`, `async for`, async generators and queues."""
