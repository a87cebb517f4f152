"""Commands, the readers of users' files, and the report."""
