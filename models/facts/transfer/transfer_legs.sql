-- Each transfer twice: in at the location that it reached, and out at the one that it left.
{{ config(incremental_strategy='view') }}

select
    fact.batch_id,
    fact.prod_wid,
    case when legs.direction = 'in' then fact.org_wid else fact.from_org_wid end as org_wid,
    fact.day_dt,
    fact.tsf_type_id,
    legs.direction,
    {{ measures('transfer', 'fact.#') }}
from {{ ref('w_rtl_invtsf_it_lc_dy_f') }} as fact
cross join (values ('in'), ('out')) as legs (direction)
