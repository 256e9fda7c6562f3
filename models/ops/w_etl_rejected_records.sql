-- How many records each night set aside, by interface, reason and their state today.
select
    business_dt,
    interface,
    state,
    reason,
    currency,
    count(*) as record_count,
    cast(sum(quantity) as decimal(38, 4)) as quantity,
    cast(sum(amount) as decimal(38, 4)) as amount
from {{ ref('rejects') }}
group by business_dt, interface, state, reason, currency
