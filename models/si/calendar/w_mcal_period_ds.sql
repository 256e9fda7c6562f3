-- Tonight's fiscal periods.
{{ config(incremental_strategy='view') }}

select distinct {{ each('#', declared('calendar').columns) }}
from {{ source('stg', 'w_mcal_period_dts') }}
