"""Simplified Chinese. The first line of a Chinese lesson imports it."""

from coro.languages import speak

speak("zh")
