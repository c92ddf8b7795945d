"""Critical-path scheduling, and what reports do to its dates."""
