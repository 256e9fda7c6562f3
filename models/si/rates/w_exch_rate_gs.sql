-- Tonight's exchange rates. History may only add those that change no stored rate, nor today's.
{% set known = stored('dw', 'w_exch_rate_g') %}

with sent as (
    select distinct {{ declared('exch_rate').columns | join(', ') }}
    from {{ source('stg', 'w_exch_rate_dts') }}
){{ ',' if tonight().fills_the_past }}

{% if tonight().fills_the_past %}
    compared as (
        select
            {{ each('sent.#', declared('exch_rate').columns) }},
            count(known.start_dt) as known_rates,
            min(known.start_dt) filter (where known.start_dt >= sent.start_dt) as next_dt,
            min(known.start_dt) filter (
                where known.start_dt >= sent.start_dt and known.to_curcy_cd = sent.to_curcy_cd
            ) as next_same_way_dt
        from sent
        left join {{ known }} as known
            on
                least(sent.from_curcy_cd, sent.to_curcy_cd) = least(known.from_curcy_cd, known.to_curcy_cd)
                and greatest(sent.from_curcy_cd, sent.to_curcy_cd) = greatest(known.from_curcy_cd, known.to_curcy_cd)
        group by {{ each('sent.#', declared('exch_rate').columns) }}
    )

    select
        {{ declared('exch_rate').columns | reject('eq', 'end_dt') | join(', ') }},
        -- A direct rate would outlast a later one that is stored the other way round, so it is ended.
        case
            when next_dt is distinct from next_same_way_dt and coalesce(end_dt >= next_dt, true)
                then cast(next_dt - interval '1' day as date)
            else end_dt
        end as end_dt
    from compared
    where known_rates = 0 or next_dt between start_dt + interval '1' day and {{ tonight().date }}
{% else %}
    select * from sent
{% endif %}
