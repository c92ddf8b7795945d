"""Master schedules and look-ahead plans: their model, readers and writers."""
