{# dbt's own materializations, where they would not follow a batch. #}

{% materialization incremental, adapter='duckdb' %}{{ refuse_incremental() }}{% endmaterialization %}

{% materialization incremental, adapter='trino' %}{{ refuse_incremental() }}{% endmaterialization %}

{% macro refuse_incremental() %}
    {{ exceptions.raise_compiler_error(
        model.name ~ " is materialized='incremental', which would neither follow an edit nor be safe to rerun. Take that out: "
        ~ "it is then written whole. To take only each night's rows, read unapplied(ref(...)) with incremental_strategy='append' or 'upsert'."
    ) }}
{% endmacro %}

{# A seed is always made anew, so that it can gain and lose columns. #}
{% macro reset_csv_table(model, full_refresh, old_relation, agate_table) %}
    {{ return(adapter.dispatch('reset_csv_table', 'dbt')(model, true, old_relation, agate_table)) }}
{% endmacro %}
