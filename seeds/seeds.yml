seeds:
  - name: rap_intf_cfg
    description: "The exports, and whether their runs are full or incremental."
    columns:
      - {name: intf_name, description: "The export table's name, in capitals."}
      - {name: load_type, description: full replaces what a consumer holds; incremental overwrites it by key.}
      - {name: source_table, description: The table that the export comes from.}
      - &description {name: description, description: "What it is, in words."}

  - name: validation_rules
    description: The rules that a night must keep.
    columns:
      - {name: rule_id, description: Id of the rule.}
      - {name: level, description: "error refuses the night, guard refuses it unless it is forced, warning only tells."}
      - *description
      - {name: remedy, description: What to do about it.}
