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
