{# What the summary, status and the report read. #}
{% macro create_empty_tables() %}
    create schema if not exists rpt;
    create schema if not exists rdx;
    {% for table, columns in {
        'dw.reclassifications': 'batch_id int, reclass_dt date, level_name text, member text, from_path text, to_path text',
        'dw.w_rtl_sls_lc_dy_a': 'day_dt date, sls_amt int, ret_amt int',
        'ops.inventory_totals': 'day_dt date, inv_soh_qty int, inv_soh_cost_amt int, inv_soh_rtl_amt int',
        'ops.w_etl_rejected_records': 'business_dt date, interface text, state text, reason text, currency text, '
            ~ 'record_count int, quantity int, amount int',
        'rdx.rap_intf_run_status': 'intf_name text, run_id int, business_dt date, row_count int, load_type text',
        'rpt.as_was_and_as_is': 'wk_end_dt date, dept text, dept_name text, as_was_net_sales int, as_is_net_sales int',
        'rpt.trading_alerts': 'kind text, alert text',
    }.items() %}
        create table if not exists {{ table }} ({{ columns }});
    {% endfor %}
{% endmacro %}
