seeds:
  - name: validation_rules
    description: The rules that a night must keep.
    columns:
      - {name: rule_id, description: Id of the rule.}
      - {name: level, description: "error refuses the night, guard refuses it unless it is forced, warning only tells."}
      - {name: description, description: "What it is, in words."}
      - {name: remedy, description: What to do about it.}
