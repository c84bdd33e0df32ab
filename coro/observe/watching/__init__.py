"""Recording generators that something else drives, such as a learner's own loop."""
