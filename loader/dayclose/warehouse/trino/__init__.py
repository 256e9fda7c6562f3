"""Trino with Iceberg: dbt builds in the work_ schemas, and readers' views are pinned to their snapshots."""
