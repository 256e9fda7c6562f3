-- One row per fiscal period.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
select {{ each('#', declared('calendar').columns) }}
from {{ ref('known_periods') }}
