dayclose:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      # dbt builds in the working copy. Readers open <home>/retail.duckdb, which `dayclose publish` replaces.
      path: "{{ env_var('DAYCLOSE_HOME', 'warehouse') }}/work/retail.duckdb"
      schema: dw
      threads: 2
      # The dayclose command holds the file itself, and needs dbt to let go of it.
      keep_open: "{{ (env_var('DAYCLOSE_EMBEDDED', '') == '') | as_bool }}"
      attach:
        # Tonight's files and scratch tables. Never published.
        - path: "{{ env_var('DAYCLOSE_HOME', 'warehouse') }}/work/stage.duckdb"
          alias: stage
      settings:
        memory_limit: "{{ env_var('DAYCLOSE_MEMORY_LIMIT', '80%') }}"
        preserve_insertion_order: false
        # One checkpoint at the end of the build writes each changed block once.
        checkpoint_threshold: 1TB
