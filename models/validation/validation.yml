models:
  - name: problems
    description: >
      Every rule that tonight breaks, with a count and a few examples. The rules are in seeds/validation_rules.csv.
