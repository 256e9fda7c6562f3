-- Tonight's positions that are held or superseded, and what becomes of each one that was waiting. Every other loads.
{% set staged = ref('w_rtl_inv_it_lc_dy_fs') %}

{% if backfill_span() %}
    -- A history brings a row for each of many days, so its rows do not supersede each other.
    {{ screen_snapshots('inventory', staged) }}
{% else %}
    -- Held positions try again each night.
    with waiting as (
        select * from {{ waiting_rows('inventory', staged) }} as waiting
    ),

    -- Most item/location pairs have one row, dated tonight, that can load. Only the others need ranking.
    unusual as (
        {{ unusual_pairs('inventory', staged, 'waiting') }}
    ),

    candidates as (
        select arrivals.*
        from {{ as_arrivals(staged) }} as arrivals
        inner join unusual on arrivals.item = unusual.item and arrivals.org_num = unusual.org_num
        union all
        select * from waiting
    ),

    latest as (
        {{ latest_sent_dates('inventory', 'unusual', 'waiting', staged, stored('dw', 'inventory_open')) }}
    ),

    judged as (
        select
            candidates.*,
            {{ is_superseded('inventory', 'candidates', 'latest.sent_dt') }} as is_superseded
        from {{ with_hold_reason('inventory', 'candidates', tonight().date) }} as candidates
        left join latest on candidates.item = latest.item and candidates.org_num = latest.org_num
    )

    select
        reject_id,
        business_dt,
        row_id,
        file_name,
        row_no,
        {{ declared('inventory').columns | join(', ') }},
        case when is_superseded then 'superseded' else {{ state_for('hold_reason') }} end as state,
        case when is_superseded then 'newer_position' else hold_reason end as reason
    from judged
    where is_superseded or hold_reason is not null or reject_id is not null
{% endif %}
