dayclose:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      # dbt builds in the working copy. Readers open <home>/retail.duckdb, which `dayclose publish` replaces.
      path: "{{ env_var('DAYCLOSE_HOME', 'warehouse') }}/work/retail.duckdb"
      schema: dw
      threads: 2
      attach:
        # Tonight's files and scratch tables. Never published.
        - path: "{{ env_var('DAYCLOSE_HOME', 'warehouse') }}/work/stage.duckdb"
          alias: stage
      settings:
        memory_limit: "{{ env_var('DAYCLOSE_MEMORY_LIMIT', '80%') }}"
        preserve_insertion_order: false
        # Summing below a join to a small dimension costs more than it saves here.
        disabled_optimizers: partial_aggregate_pushdown
        # One checkpoint at the end of the build writes each changed block once.
        checkpoint_threshold: 1TB
