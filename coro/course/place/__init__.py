"""A learner's place in the course: `progress`, `review` and the page's home."""
