-- What tonight does to the cost ranges: FACTCLOSE's have sign -1, and FACTOPEN's 1.
{{ config(database='stage', schema='si', full_refresh=false) }}

{{ position_changes('cost', ref('w_rtl_cost_it_lc_dy_fs'), ref('cost_screened'), stored('dw', 'cost_open')) }}
