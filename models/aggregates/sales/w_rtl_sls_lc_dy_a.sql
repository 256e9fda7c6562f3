-- Sales by location and day, with an exact count of baskets. A basket counts while it has a line that stands.
-- Lines with no transaction number are counted apart, since their baskets are unknown.
{{ config(unique_key=['org_wid', 'day_dt'], meta={'additive': true}) }}

{% set fact = ref('w_rtl_sls_trx_it_lc_dy_f') %}
{% set line_count = "sum(case when reversal_flg = 'Y' then -1 else 1 end)" %}

with new_baskets as (
    select
        org_wid,
        day_dt,
        sls_trx_id,
        document_hash,
        {{ line_count }} as line_count
    from {{ unapplied(fact) }} as sales
    group by org_wid, day_dt, sls_trx_id, document_hash
),

-- Only a late line can belong to a basket that is already counted.
late as (
    select * from new_baskets
    where {{ 'false' if rebuilding() else may_be_known(none) }}
),

known_baskets as (
    select
        org_wid,
        day_dt,
        sls_trx_id,
        {{ line_count }} as line_count
    from {{ fact }}
    where
        batch_id < {{ tonight().batch_id }}
        and day_dt in (select late.day_dt from late)
        {{ 'and document_hash in (select late.document_hash from late)' if tonight().hashes_agree }}
    group by org_wid, day_dt, sls_trx_id
),

baskets as (
    select
        new_baskets.org_wid,
        new_baskets.day_dt,
        count(*) filter (
            where new_baskets.line_count + coalesce(known_baskets.line_count, 0) > 0 and new_baskets.sls_trx_id <> ''
        )
        - count(*) filter (where known_baskets.line_count > 0 and new_baskets.sls_trx_id <> '') as basket_count,
        cast(
            sum(case when new_baskets.sls_trx_id = '' then new_baskets.line_count else 0 end) as bigint
        ) as unnumbered_line_qty
    from new_baskets
    left join known_baskets
        on
            new_baskets.org_wid = known_baskets.org_wid
            and new_baskets.day_dt = known_baskets.day_dt
            and new_baskets.sls_trx_id = known_baskets.sls_trx_id
    group by new_baskets.org_wid, new_baskets.day_dt
)

select
    sales.org_wid,
    sales.day_dt,
    {{ sum_measures('sales') }},
    baskets.basket_count,
    baskets.unnumbered_line_qty
from {{ unapplied(ref('sales_as_was_changes'), history=ref('sales_as_was')) }} as sales
inner join baskets on sales.org_wid = baskets.org_wid and sales.day_dt = baskets.day_dt
group by sales.org_wid, sales.day_dt, baskets.basket_count, baskets.unnumbered_line_qty
