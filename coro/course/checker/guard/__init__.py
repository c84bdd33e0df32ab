"""Running a learner's code without harm to the kernel."""
