"""The admin's jobs: projects, invitations, export and deletion."""
