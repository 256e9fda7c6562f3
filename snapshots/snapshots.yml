snapshots:
  - name: organization_history
    description: >
      The ancestors of every location and node, with a new row for each change, dated by the business date.

  - name: product_history
    description: "The ancestors of every item and node, with a new row for each change, dated by the business date."
