-- The cost ranges that a history's snapshots make, with what is left of the stored ones that they touch.
{{ config(database='stage', schema='si', full_refresh=false, tags=['history']) }}

{{ position_snapshots(
    'cost',
    ref('w_rtl_cost_it_lc_dy_fs'),
    ref('cost_screened'),
    stored('dw', 'cost_open'),
    stored('dw', 'cost_closed'),
) }}
