-- Tonight's exchange rates.
{{ config(incremental_strategy='view') }}

select distinct {{ each('#', declared('exch_rate').columns) }}
from {{ source('stg', 'w_exch_rate_dts') }}
