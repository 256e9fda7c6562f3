selectors:
  - name: night
    description: >
      What a plain `dbt build` runs: every model, and the tests that cost no more than the night does.
      `dbt test` runs all tests, those that read the whole history too.
    default: "{{ (flags.WHICH == 'build') | as_bool }}"
    definition:
      union:
        - {method: resource_type, value: seed, indirect_selection: empty}
        - {method: resource_type, value: snapshot, indirect_selection: empty}
        - {method: resource_type, value: model, indirect_selection: empty}
        - {method: tag, value: nightly, indirect_selection: empty}
