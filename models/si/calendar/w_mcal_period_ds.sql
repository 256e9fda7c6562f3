-- Tonight's fiscal periods. History may only add earlier ones.
{% set known = stored('dw', 'w_mcal_period_d') %}

select distinct {{ declared('calendar').columns | join(', ') }}
from {{ source('stg', 'w_mcal_period_dts') }}
{% if tonight().fills_the_past %}
    where mcal_period_end_dt < (select min(known.mcal_period_st_dt) from {{ known }} as known)
{% endif %}
