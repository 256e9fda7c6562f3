sources:
  - name: stg
    database: stage
    tables:
      - name: node_renames_dts
        description: Nodes whose ids change with tonight's master. Each keeps its history.
        config:
          meta:
            interface: RENAME
            kind: upsert
            key: [level_name, old_id]
            required: [level_name, old_id, new_id]
            codes: {level_name: [SUBCLASS, CLASS, DEPARTMENT, GROUP, DIVISION, DISTRICT, REGION, AREA, CHAIN, COMPANY]}
        columns:
          - {name: level_name, data_type: varchar, description: Level of the node.}
          - {name: old_id, data_type: varchar, description: Its id until now.}
          - {name: new_id, data_type: varchar, description: Its id in tonight's master.}
