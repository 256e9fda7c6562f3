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
      - ref('w_pds_invrc_it_lc_wk_a')
      - ref('w_pds_invadj_it_lc_wk_a')
      - ref('w_pds_invtsf_it_lc_wk_a')
      - ref('w_pds_invrtv_it_lc_wk_a')
      - ref('w_pds_mkdn_it_lc_wk_a')
      - ref('w_pds_supplier_d')
      - ref('w_pds_promotion_d')
      - ref('w_pds_attr_d')
      - ref('w_pds_product_attr_d')
      - ref('w_pds_product_tl_d')
      - ref('w_pds_organization_tl_d')
      - ref('rap_intf_run_status')
