"""The planner's jobs: schedules, approval, export and the owner's report."""
