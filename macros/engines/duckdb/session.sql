{# Set once per command. The profile's `settings` would be set again for every node. #}
{% macro duckdb__before_run() %}
    {% do share_ledger(false) %}
    set global memory_limit = '{{ env_var('DAYCLOSE_MEMORY_LIMIT', '80%') | replace("'", "''") }}';
    set global preserve_insertion_order = false;
    {# Summing below a join to a small dimension costs more than it saves here. #}
    {% do disable_optimizer('partial_aggregate_pushdown') %}
    {# One checkpoint at the end of the build writes each changed block once. #}
    set global checkpoint_threshold = '1TB';
{% endmacro %}

{# Optimizers come and go between DuckDB's versions, and it refuses a name that it does not know. #}
{% macro disable_optimizer(name) %}
    {% for (known,) in run_query('select name from duckdb_optimizers()') if known == name %}
        {% do run_query("set global disabled_optimizers = '" ~ name ~ "'") %}
    {% endfor %}
{% endmacro %}

{#
    At a checkpoint DuckDB rewrites row groups once a quarter of their rows are deleted, which for positions is every
    few nights. Waiting for the first night of a week rewrites each row once a week, and a closed week only once.
    A small warehouse does not wait: there the deleted rows would be most of the file.
#}
{% macro duckdb__after_run() %}
    {% do share_ledger(true) %}
    {% if 'tonight' in command_cache() and existing('dw', 'w_rtl_curr_mcal_g') %}
        {% set is_large = run_query("select 1 from pragma_database_size() where used_blocks * block_size > 256e6") | length > 0 %}
        {% do run_query('set max_vacuum_tasks = ' ~ (0 if is_large and is_same_week() else 1000000)) %}
    {% endif %}
{% endmacro %}

{# `dayclose status` cannot open the working file without shutting a batch out, so plain dbt leaves it a copy. #}
{% macro share_ledger(has_ended) %}
    {% if is_writing() and not run_by_dayclose() %}
        {% set path = (env_var('DAYCLOSE_HOME', 'warehouse') ~ '/logs/dbt_jobs.json') | replace("'", "''") %}
        {% do run_query(
            'copy (select *, ' ~ has_ended ~ ' as has_ended from ops.c_load_dates where batch_id = ' ~ tonight().batch_id
            ~ " order by finished_at) to '" ~ path ~ "' (format json, array true, use_tmp_file true)"
        ) %}
    {% endif %}
{% endmacro %}

{# DuckDB's own lock on the file keeps two batches apart. #}
{% macro duckdb__require_lease() %}{% endmacro %}
