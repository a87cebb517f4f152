"""Adjective order for any scene."""
