exposures:
  - name: planning
    type: application
    description: The planning systems. They read the runs in `rdx`, or the files that `dayclose export` writes.
    owner: {name: Planning}
    depends_on:
      - ref('w_pds_product_d')
      - ref('w_pds_organization_d')
      - ref('w_pds_calendar_d')
      - ref('w_pds_sls_it_lc_wk_a')
      - ref('w_pds_inv_it_lc_wk_a')
      - ref('rap_intf_run_status')
