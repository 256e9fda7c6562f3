{#
    Writes a model at most once per batch, in the way that its `incremental_strategy` names, and enters it in the
    ledger. A write that has no entry leaves no trace, which is what makes any rerun safe.
#}
{% materialization nightly, default %}
    {% set strategy = config.get('incremental_strategy') %}
    {% set night = tonight() %}
    {% set relation = this.incorporate(type='view' if strategy == 'view' else 'table') %}
    {% set scratch = is_scratch() %}
    {% set fresh = not scratch and is_written_afresh() %}

    {% if sampling() %}
        {% do write_dry_run(sql) %}
        {{ return({'relations': []}) }}
    {% endif %}

    {% set done = night.ledger.get(this.identifier) == night.batch_id or (this.identifier in night.ledger and nothing_is_staged()) %}
    {# Plain dbt may come to these before the exports that they list. Then `dayclose publish` writes them. #}
    {% set is_early = 'publish' in model.tags and not run_by_dayclose() and (missing_from_folder() or missing_inputs(model)) %}
    {# After an edit, what holds the batch is written again, unless it is a base fact or a step of validation. #}
    {% set is_edited = done and has_changed(this_node()) %}
    {% set is_redone = is_edited and not scratch and strategy in ('table', 'export') and not nothing_is_staged() %}
    {% if is_early or this.identifier in night.skipped or (done and not (fresh or is_redone) and (scratch or strategy != 'view')) %}
        {% if is_edited and not run_by_dayclose() %}
            {% do log(this.identifier ~ ' has changed, but keeps the rows that it has. The change counts from the next batch.', info=true) %}
        {% endif %}
        {% if is_early and this.identifier not in night.ledger %}{% do write_empty(relation, sql) %}{% endif %}
        {% do store_raw_result('main', message='UNCHANGED', code='UNCHANGED', rows_affected=0) %}
        {{ return({'relations': []}) }}
    {% endif %}

    {% do require_inputs() %}
    {% do drop_other_kind(relation) %}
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

    {% set kept_as = upkeep(this_node(), sql) %}
    {% do adapter.dispatch('write_and_record')(statements, rows, scratch, kept_as) %}
    {% do night.ledger.update({this.identifier: night.batch_id}) %}
    {% do night.built.update({this.identifier: {'checksum': checksum_of(this_node()), 'upkeep': kept_as}}) %}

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

{# A model may be changed from a table to a view, or back. #}
{% macro drop_other_kind(relation) %}
    {% set present = adapter.get_relation(relation.database, relation.schema, relation.identifier) %}
    {% if present and present.type != relation.type and tonight().built.get(relation.identifier, {}).get('upkeep') != 'base' %}
        {% do run_query('drop ' ~ present.type ~ ' if exists ' ~ present) %}
    {% endif %}
{% endmacro %}
