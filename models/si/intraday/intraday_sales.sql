-- The intraday lines that tonight books: those of transactions that no SALES file has brought.
{% set lines = source('stg', 'intraday_sales_fts') %}
{% set fact, rejects = stored('dw', 'w_rtl_sls_trx_it_lc_dy_f'), stored('ops', 'rejects') %}
{% set locations = stored('dw', 'w_int_org_d') %}

with in_files as (
    select
        sls_trx_id,
        org_num,
        day_dt
    from {{ source('stg', 'w_rtl_sls_trx_it_lc_dy_fts') }} as sent
    {% if fact and file_mode('sales') != 'REPLACE' %}
        -- A transaction that is already closed from intraday stays there. The resend rule decides on each line.
        where not exists (
            select 1 from {{ standing_transactions(fact, locations, rejects, lines, 'Y') }} as booked
            where {{ same_transaction('booked', 'sent') }}
        )
    {% endif %}
    {% if fact and rejects %}
        union all
        select
            sls_trx_id,
            org_num,
            day_dt
        from {{ standing_transactions(fact, locations, rejects, lines, 'N') }} as booked
    {% endif %}
)

select
    lines.row_id,
    lines.file_name,
    lines.row_no,
    lines.is_resend,
    {{ each('lines.#', declared('intraday').columns) }}
from {{ lines }} as lines
where not exists (
    select 1 from in_files
    where {{ same_transaction('in_files', 'lines') }}
)
