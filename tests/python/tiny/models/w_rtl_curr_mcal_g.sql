{{ config(pre_hook="{{ refuse_on_problems() }}") }}
-- depends_on: {{ ref('problems') }}

select {{ tonight().date }} as business_dt, {{ tonight().date }} as wk_end_dt, {{ tonight().date }} as previous_wk_end_dt
