"""The refactor checker."""
