"""Confirmation by sampling, the refactor checker, and the models run on data."""
