{# ops.c_load_dates: which table holds which batch, and how each job went. #}

{% macro ledger_entry(table_name, status, row_count, seconds, finished_at=none, upkeep=none) -%}
    {%- set checksum = checksum_of(this_node()) if upkeep and this_node() else '' -%}
    (
        '{{ table_name }}', {{ tonight().batch_id }}, {{ tonight().date }}, '{{ status }}', {{ row_count }},
        {{ finished_at or "timestamp '" ~ modules.datetime.datetime.now() ~ "'" }}, {{ seconds }},
        {{ "'" ~ checksum ~ "', '" ~ upkeep ~ "'" if upkeep else 'null, null' }}
    )
{%- endmacro %}

{% macro into_ledger(entries) -%}
    insert into {{ ops('c_load_dates') }} (table_name, batch_id, business_dt, status, row_count, finished_at, seconds, checksum, upkeep)
    values {{ entries | join(', ') }}
{%- endmacro %}

{% macro record_job(table_name, status, row_count, seconds, upkeep=none) %}
    {% do adapter.dispatch('record_job')(ledger_entry(table_name, status, row_count, seconds, upkeep=upkeep)) %}
{% endmacro %}

{% macro record_snapshot() %}
    {% if execute and not sampling() and tonight().ledger.get(this.identifier) != tonight().batch_id %}
        {% do record_job(this.identifier, 'done', run_query('select count(*) from ' ~ tonights(this) ~ ' as new_rows')[0][0], 'null') %}
        {% do tonight().ledger.update({this.identifier: tonight().batch_id}) %}
    {% endif %}
{% endmacro %}

{% macro record_failures(results) %}
    {% if execute and not sampling() and 'tonight' in command_cache() %}
        {% for result in results if result.status in ('error', 'fail') %}
            {% do record_job(result.node.name, 'untied' if result.status == 'fail' else 'failed', 'null', result.execution_time) %}
        {% endfor %}
        {# These write no entry of their own. With one, the table is dropped once its model or seed is gone. #}
        {% for result in results if result.status == 'success' and result.node.config.materialized in ('table', 'view', 'seed') %}
            {% if result.node.name != 'validation_rules' %}{% do record_job(result.node.alias, 'done', 'null', result.execution_time, 'table') %}{% endif %}
        {% endfor %}
    {% endif %}
{% endmacro %}

{% macro is_writing() %}{{ return(flags.WHICH in ('build', 'run', 'retry', 'snapshot', 'seed') and not sampling()) }}{% endmacro %}

{% macro run_by_dayclose() %}{{ return(execute and env_var('DAYCLOSE_RUNS_DBT', '') != '') }}{% endmacro %}
