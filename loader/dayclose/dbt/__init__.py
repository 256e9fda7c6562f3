"""Runs dbt in this process, and chooses the nodes that a batch needs."""
