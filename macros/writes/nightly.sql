{#
    Writes a model at most once per batch, in the way that its `incremental_strategy` names, and enters it in the
    ledger. A write that has no entry leaves no trace, which is what makes any rerun safe.
#}
{% materialization nightly, default %}
    {% set strategy = config.get('incremental_strategy') %}
    {% set night = tonight() %}
    {% set relation = this.incorporate(type='view' if strategy == 'view' else 'table') %}
    {% set scratch = is_scratch() %}
    {% set fresh = not scratch and rebuilding() %}

    {% if sampling() %}
        {% do write_dry_run(sql) %}
        {{ return({'relations': []}) }}
    {% endif %}

    {% set done = night.ledger.get(this.identifier) == night.batch_id or (this.identifier in night.ledger and nothing_is_staged()) %}
    {# Plain dbt may come to these before the exports that they list. Then `dayclose publish` writes them. #}
    {% set is_early = 'publish' in model.tags and not run_by_dayclose() and (missing_from_folder() or missing_inputs(model)) %}
    {% if is_early or this.identifier in night.skipped or (done and not fresh and (scratch or strategy != 'view')) %}
        {% if is_early and this.identifier not in night.ledger %}{% do write_empty(relation, sql) %}{% endif %}
        {% do store_raw_result('main', message='UNCHANGED', code='UNCHANGED', rows_affected=0) %}
        {{ return({'relations': []}) }}
    {% endif %}

    {% do require_inputs() %}
    {% if fresh and config.get('full_refresh') == false and this.identifier in night.ledger and strategy != 'view' %}
        {{ exceptions.raise_compiler_error(
            this.identifier ~ ' was dropped, and cannot be derived again. Run `dayclose replay` to get it back from the archive.'
        ) }}
    {% endif %}
    {% if pre_hooks %}{{ run_hooks(pre_hooks) }}{% endif %}

    {% set stamp = 'run_id' if strategy == 'export' else 'batch_id' %}
    {% if strategy == 'view' %}
        {% set statements, rows = [adapter.dispatch('write_view')(relation, sql)], 'null' %}
    {% elif strategy == 'table' %}
        {% set statements, rows = [write_table(relation, sql)], '(select count(*) from ' ~ relation ~ ')' %}
    {% else %}
        {% set statements = write_incremental(strategy, relation, sql, fresh) %}
        {% set rows = '(select count(*) from ' ~ relation ~ ' where ' ~ stamp ~ ' = ' ~ night.batch_id ~ ')' %}
    {% endif %}

    {% do adapter.dispatch('write_and_record')(statements, rows, scratch) %}
    {% do night.ledger.update({this.identifier: night.batch_id}) %}

    {% if post_hooks %}
        {{ run_hooks(post_hooks) }}
        {% do adapter.commit() %}
    {% endif %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}

{% macro write_table(relation, sql) -%}
    create or replace table {{ relation }} {{ adapter.dispatch('table_layout')() }} as
    {{ sql }}
{% endmacro %}
