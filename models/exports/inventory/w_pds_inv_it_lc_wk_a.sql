-- All positions of active members, in two runs: today's, and the latest week end's.
{{ config(incremental_strategy='view') }}

select
    run_id,
    item,
    location,
    eow_date,
    clear_ind,
    inventory_units,
    inventory_cost,
    inventory_retail
from {{ ref('inventory_todays_run') }}
union all
select
    run_id,
    item,
    location,
    eow_date,
    clear_ind,
    inventory_units,
    inventory_cost,
    inventory_retail
from {{ ref('inventory_week_end_run') }}
where run_id < (select today.batch_id from {{ ref('w_rtl_curr_mcal_g') }} as today)
