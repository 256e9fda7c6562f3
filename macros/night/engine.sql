{% macro tune_engine() %}{{ return(adapter.dispatch('tune_engine')()) }}{% endmacro %}

{# Set once per command. The profile's `settings` would be set again for every node. #}
{% macro duckdb__tune_engine() %}
    {% if execute %}
        set global memory_limit = '{{ env_var('DAYCLOSE_MEMORY_LIMIT', '80%') | replace("'", "''") }}';
        set global preserve_insertion_order = false;
        {# Summing below a join to a small dimension costs more than it saves here. #}
        set global disabled_optimizers = 'partial_aggregate_pushdown';
        {# One checkpoint at the end of the build writes each changed block once. #}
        set global checkpoint_threshold = '1TB';
    {% endif %}
{% endmacro %}

{% macro plan_compaction() %}{{ return(adapter.dispatch('plan_compaction')()) }}{% endmacro %}

{#
    At a checkpoint DuckDB rewrites row groups once a quarter of their rows are deleted, which for positions is every
    few nights. Waiting for the first night of a week rewrites each row once a week, and a closed week only once.
    A small warehouse does not wait: there the nightly scraps would be most of the file.
#}
{% macro duckdb__plan_compaction() %}
    {% if execute and 'tonight' in remembered() and stored('w_rtl_curr_mcal_g') %}
        {% set is_large = run_query("select 1 from pragma_database_size() where used_blocks * block_size > 256e6") | length > 0 %}
        {% do run_query('set max_vacuum_tasks = ' ~ (0 if is_large and week_goes_on() else 1000000)) %}
    {% endif %}
{% endmacro %}
