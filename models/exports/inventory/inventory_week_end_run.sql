-- The stock export's run of the latest week end, which is kept through the next week.
{{ config(schema='dw', meta={'runs_of': 'w_pds_inv_it_lc_wk_a'}) }}

select
    item,
    location,
    eow_date,
    clear_ind,
    inventory_units,
    inventory_cost,
    inventory_retail
from {{ ref('inventory_todays_run') }}
where eow_date = {{ tonight().date }}
