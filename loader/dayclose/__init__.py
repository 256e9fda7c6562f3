"""A retail data warehouse's nightly batch. This package moves files, starts dbt and talks to people."""
