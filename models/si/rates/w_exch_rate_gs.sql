-- Tonight's exchange rates. History may only add those that change no stored rate, nor today's.
{% set columns, known = each('sent.#', declared('exch_rate').columns), stored('dw', 'w_exch_rate_g') %}

select {{ columns }}
from {{ source('stg', 'w_exch_rate_dts') }} as sent
{% if tonight().fills_the_past %}
    left join {{ known }} as known
        on sent.from_curcy_cd = known.from_curcy_cd and sent.to_curcy_cd = known.to_curcy_cd
{% endif %}
group by {{ columns }}
{% if tonight().fills_the_past %}
    having
        count(known.start_dt) = 0
        or min(known.start_dt) filter (where known.start_dt >= sent.start_dt)
        between sent.start_dt + interval '1' day and {{ tonight().date }}
{% endif %}
