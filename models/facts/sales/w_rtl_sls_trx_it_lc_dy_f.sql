-- One row per line of a sale or return, under the item and location versions of its own day, in both currencies.
-- Rows are only ever added: a correction is another row.
{{ config(incremental_strategy='append', full_refresh=false, meta={'partition_by': 'day_dt'}) }}

{% set file, staged = declared('sales'), ref('w_rtl_sls_trx_it_lc_dy_fs') %}

-- Tonight's lines that screening passed, and the held ones that it let go.
with lines as (
    select * from {{ accepted('sales', staged, ref('sales_screened')) }} as accepted
),

valued as (
    select
        items.row_wid as prod_wid,
        locations.row_wid as org_wid,
        lines.day_dt,
        rates.currency as doc_curr_code,
        {{ each('lines.#', file.attributes + file.local_measures) }},
        {{ converted_amounts('sales', 'lines') }},
        case when {{ is_intraday() if received(['intraday']) else 'false' }} then 'Y' else 'N' end as intraday_flg,
        case when lines.doc_curr_code is null then 'Y' else 'N' end as default_curr_flg
    from lines
    inner join {{ ref('w_product_d') }} as items
        on lines.item = items.item and lines.day_dt between items.effective_from_dt and items.effective_to_dt
    inner join {{ ref('w_int_org_d') }} as locations
        on
            lines.org_num = locations.org_num
            and lines.day_dt between locations.effective_from_dt and locations.effective_to_dt
    inner join {{ ref('daily_rates') }} as rates
        on lines.day_dt = rates.day_dt and coalesce(lines.doc_curr_code, locations.curr_code) = rates.currency
),

posted as (
    {% if file_mode('sales') == 'REPLACE' and not rebuilding() %}
        -- The file replaces its locations' days, so only the difference is posted.
        {{ difference(
            'sales', 'valued', replaced_rows(widened('sales', this), staged), ['intraday_flg', 'default_curr_flg']
        ) }}
    {% else %}
        select
            *,
            'N' as reversal_flg
        from valued
    {% endif %}
)

select
    prod_wid,
    org_wid,
    day_dt,
    doc_curr_code,
    {{ (file.attributes + file.local_measures + file.amounts) | join(', ') }},
    {{ tonight().currency }} as loc_curr_code,
    {{ posting_date('sales') }} as posted_dt,
    intraday_flg,
    default_curr_flg,
    reversal_flg,
    {{ document_hash('sales') }} as document_hash
from posted
