-- Every exchange rate, as it was sent. Only new and changed ones are written.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
{{ config(incremental_strategy='upsert', unique_key=['from_curcy_cd', 'to_curcy_cd', 'start_dt']) }}

select {{ declared('exch_rate').columns | join(', ') }}
from {{ ref('w_exch_rate_gs') }}
{% if not rebuilding() %}
    except
    select {{ declared('exch_rate').columns | join(', ') }}
    from {{ this }}
{% endif %}
