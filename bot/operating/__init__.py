"""Looking after an installation: backups, restoring, whole projects, and checks."""
