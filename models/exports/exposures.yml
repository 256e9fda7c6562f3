exposures:
  - name: planning
    type: application
    description: The planning systems. They read the runs in `rdx`, or the files that `dayclose export` writes.
    owner: {name: Planning}
    depends_on: [ref('rap_intf_run_status')]
