"""The client's jobs: briefs, objectives and the grid."""
