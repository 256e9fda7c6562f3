-- One row per fiscal period.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
select {{ declared('calendar').columns | join(', ') }}
from {{ ref('known_periods') }}
