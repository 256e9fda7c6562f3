# A project of four models, for the tests of the loader. conftest.py adds the real macros and declarations.
name: dayclose
profile: dayclose

flags:
  require_certificate_validation: true
  send_anonymous_usage_stats: false

models:
  dayclose:
    +materialized: nightly
    +incremental_strategy: table

seeds:
  dayclose:
    +schema: ops

on-run-start: "{{ before_run() }}{{ create_empty_tables() }}"
on-run-end: "{{ record_failures(results) }}{{ after_run() }}"
