{% macro is_intraday(file_name='file_name') -%}
    ({{ file_name }} like 'intraday/%')
{%- endmacro %}

{% macro same_transaction(one, other) -%}
    {{ one }}.sls_trx_id = {{ other }}.sls_trx_id and {{ one }}.org_num = {{ other }}.org_num and {{ one }}.day_dt = {{ other }}.day_dt
{%- endmacro %}

{# The transactions that stand on the days of `rows`, loaded or held: from intraday files (`flag` Y) or SALES files (N). #}
{% macro standing_transactions(fact, locations, rejects, rows, flag) -%}
    (
        select fact.sls_trx_id, locations.org_num, fact.day_dt
        from {{ fact }} as fact
        inner join {{ locations }} as locations on fact.org_wid = locations.row_wid
        where fact.intraday_flg = '{{ flag }}'
            and fact.day_dt in (select day_dt from {{ rows }} as wanted)
            and fact.sls_trx_id in (select sls_trx_id from {{ rows }} as wanted)
        group by fact.sls_trx_id, locations.org_num, fact.day_dt
        having sum(case when fact.reversal_flg = 'Y' then -1 else 1 end) > 0
        union all
        select {{ from_record('record', 'sls_trx_id') }}, org_num, day_dt
        from {{ rejects }}
        where interface = 'SALES' and state = 'held' and {{ 'not' if flag == 'N' }} {{ is_intraday('file') }}
    )
{%- endmacro %}
