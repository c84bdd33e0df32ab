"""Pictures of a trace: timelines, and steppers that go through it both ways."""
