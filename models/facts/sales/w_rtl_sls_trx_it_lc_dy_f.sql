-- One row per line of a sale or return, under the item and location versions of its own day, in both currencies.
-- Rows are only ever added: a correction is another row.
{{ config(incremental_strategy='append', full_refresh=false, meta={'partition_by': 'day_dt'}) }}

{% set file, staged = declared('sales'), ref('w_rtl_sls_trx_it_lc_dy_fs') %}
{% set numbers, rates = (file.attributes + file.local_measures + file.amounts) | join(', '), ref('carried_rates') %}
{% set margin_columns = ['profit_flg', 'cost_supplier_num'] %}
{% set flags = ['intraday_flg', 'default_curr_flg'] + margin_columns %}

-- Tonight's lines that screening passed, and the held ones that it let go.
-- An empty profit is zero in a file that has profits, and unknown in one that has none.
with lines as (
    select
        *,
        (sls_profit_amt_lcl = 0 and (sls_qty <> 0 or sls_amt_lcl <> 0) and not {{ file_has('sls_profit_amt_lcl') }})
        or (ret_profit_amt_lcl = 0 and (ret_qty <> 0 or ret_amt_lcl <> 0) and not {{ file_has('ret_profit_amt_lcl') }})
            as lacks_profit
    from {{ accepted('sales', staged, ref('sales_screened')) }} as accepted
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
        case when lines.doc_curr_code is null then 'Y' else 'N' end as default_curr_flg,
        case when lines.lacks_profit then 'N' else 'Y' end as profit_flg,
        case when lines.lacks_profit then items.primary_supp end as cost_supplier_num
    from lines
    inner join {{ ref('w_product_d') }} as items
        on lines.item = items.item and lines.day_dt between items.effective_from_dt and items.effective_to_dt
    inner join {{ ref('w_int_org_d') }} as locations
        on
            lines.org_num = locations.org_num
            and lines.day_dt between locations.effective_from_dt and locations.effective_to_dt
    inner join {{ rates }} as rates
        on lines.day_dt = rates.day_dt and coalesce(lines.doc_curr_code, locations.curr_code) = rates.currency
),

sent as (
    {% if file_mode('sales') == 'REPLACE' and not rebuilding() %}
        -- The file replaces its locations' days, so only the difference is posted.
        {{ difference('sales', 'valued', replaced_rows(widened('sales', this, margin_columns), staged), flags) }}
    {% else %}
        select
            *,
            'N' as reversal_flg
        from valued
    {% endif %}
),

posted as (
    select
        prod_wid,
        org_wid,
        day_dt,
        doc_curr_code,
        {{ numbers }},
        {{ flags | join(', ') }},
        reversal_flg
    from sent
    {% if corrected_rates() and not rebuilding() %}
        union all
        -- A rate is corrected or late, so the lines of its days are reversed, and posted again at their new value.
        select
            prod_wid,
            org_wid,
            day_dt,
            doc_curr_code,
            {{ numbers }},
            {{ flags | join(', ') }},
            reversal_flg
        from ({{ revalued_rows('sales', widened('sales', this, margin_columns), rates, staged, flags) }}) as revalued
    {% endif %}
)

select
    prod_wid,
    org_wid,
    day_dt,
    doc_curr_code,
    {{ numbers }},
    {{ tonight().currency }} as loc_curr_code,
    {{ posting_date('sales') }} as posted_dt,
    intraday_flg,
    default_curr_flg,
    reversal_flg,
    {{ document_hash('sales') }} as document_hash,
    profit_flg,
    cost_supplier_num
from posted
