"""The superintendent's jobs: linking tasks, reporting, asking and planning ahead."""
