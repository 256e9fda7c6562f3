{% macro plan_compaction() %}{{ return(adapter.dispatch('plan_compaction')()) }}{% endmacro %}

{#
    At a checkpoint DuckDB rewrites row groups once a quarter of their rows are deleted, which for positions is every
    few nights. Waiting for the first night of a week rewrites each row once a week, and a closed week only once.
#}
{% macro duckdb__plan_compaction() %}
    {% if execute and 'tonight' in remembered() and stored('w_rtl_curr_mcal_g') %}
        {% do run_query('set max_vacuum_tasks = ' ~ (0 if week_goes_on() else 1000000)) %}
    {% endif %}
{% endmacro %}
