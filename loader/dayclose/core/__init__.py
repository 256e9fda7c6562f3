"""Paths, settings, the project's declarations, errors and SQL helpers."""
