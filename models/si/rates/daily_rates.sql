-- The rate at which a row can load on each day so far. A currency has no row for a day without a rate in force.
select
    currency,
    day_dt,
    rate,
    is_primary
from {{ ref('carried_rates') }}
where is_in_force
