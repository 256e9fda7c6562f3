"""DuckDB: dbt builds in a working file, and a copy of it takes the published one's name."""
