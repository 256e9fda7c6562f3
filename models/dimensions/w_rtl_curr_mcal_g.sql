-- The business date. It moves on only if tonight passes validation, and every other table waits for it.
{{ config(pre_hook="{{ refuse_on_problems() }}", meta={'runs_after': 'validation'}) }}

select
    today.day_dt as business_dt,
    today.wk_end_dt,
    coalesce(previous.wk_end_dt, {{ start_of_time() }}) as previous_wk_end_dt,
    {{ tonight().currency }} as prime_currency_code,
    {{ tonight().batch_id }} as batch_id
from {{ ref('known_days') }} as today
left join {{ ref('known_days') }} as previous on previous.day_dt = {{ tonight().previous_date }}
where today.day_dt = {{ tonight().date }}
