{#
    The ways in which a table takes a night. Each gives a list of statements. Rows carry the batch that last wrote them.

    append       new rows only
    add          sums into the row with the same `unique_key`
    upsert       replaces the row with the same `unique_key`
    open_close   rows with sign -1 leave by `unique_key`, rows with sign 1 enter
    export       a new run; runs past their time leave

    With `meta={'restates': column}`, earlier rows of the restated() periods give way to tonight's. Under
    open_close that happens only for a history batch's snapshots.
#}
{% macro write_incremental(strategy, relation, sql, fresh) %}
    {% set batch_id = tonight().batch_id %}
    {% set model_rows = '(\n' ~ sql ~ '\n)' %}
    {% set key = config.get('unique_key') %}
    {% set key = [key] if key is string else key %}
    {% if strategy in ('add', 'upsert', 'open_close') and not key %}
        {{ exceptions.raise_compiler_error('The strategy ' ~ strategy ~ ' needs a unique_key') }}
    {% endif %}

    {% set types = column_types(sql) %}
    {% set is_signed = types.pop('sign', none) %}
    {% set closed = '(select * from ' ~ model_rows ~ ' as model_rows where sign = -1)' %}
    {% set columns = types | list %}
    {% set stamp = 'run_id' if strategy == 'export' else 'batch_id' %}
    {% set stamped = 'select ' ~ batch_id ~ ' as ' ~ stamp ~ ', ' ~ each('"#"', columns) ~ ' from ' ~ model_rows ~ ' as model_rows' %}
    {% set stamped = stamped ~ (' where sign = 1' if is_signed else '') %}
    {% if fresh %}{{ return([write_table(relation, stamped)]) }}{% endif %}

    {% set statements = add_new_columns(relation, types) %}
    {% set insert_into = 'insert into ' ~ relation ~ ' (' ~ stamp ~ ', ' ~ each('"#"', columns) ~ ') ' %}
    {% if strategy == 'append' %}
        {% do statements.append(insert_into ~ stamped) %}
    {% elif strategy == 'export' %}
        {% if carries_over() %}
            {% do statements.append(renumber_run(relation, tonight().previous_batch_id, batch_id)) %}
            {% do statements.append(delete_by_key(relation, closed, key, 'run_id = ' ~ batch_id)) %}
        {% endif %}
        {% do statements.extend([expire_runs(relation), insert_into ~ stamped]) %}
    {% elif strategy == 'open_close' %}
        {% do statements.extend([delete_by_key(relation, closed, key), insert_into ~ stamped]) %}
    {% elif strategy == 'upsert' %}
        {% do statements.append(insert_into ~ stamped) %}
        {% set earlier = 'batch_id <> ' ~ batch_id %}
        {% do statements.append(
            'delete from ' ~ relation ~ ' where ' ~ earlier ~ ' and ' ~ touches_backfill_span() if backfill_span()
            else delete_by_key(relation, tonights(relation), key, earlier)
        ) %}
    {% elif strategy == 'add' %}
        {% do statements.extend(adapter.dispatch('add_by_key')(relation, stamped, key, columns | reject('in', key) | list)) %}
    {% else %}
        {{ exceptions.raise_compiler_error('Unknown strategy ' ~ strategy) }}
    {% endif %}

    {% set period = config.get('meta', {}).get('restates') %}
    {% if period and (strategy != 'open_close' or backfill_span()) %}
        {% set clear = 'delete from ' ~ relation ~ ' where ' ~ restated(period) ~ ' and batch_id <> ' ~ batch_id %}
        {# An appending model may read the rows that it replaces. #}
        {% do statements.insert(statements | length if strategy == 'append' else 0, clear) %}
    {% endif %}
    {{ return(statements) }}
{% endmacro %}

{% macro column_types(sql) %}{{ return(adapter.dispatch('column_types')(sql)) }}{% endmacro %}

{# A column that is declared later reaches a table that already holds data. Its measures start at zero. #}
{% macro add_new_columns(relation, types) %}
    {% set night = tonight() %}
    {% if run_by_dayclose() and night.is_same_project and night.ledger.get(relation.identifier) == night.previous_batch_id %}
        {{ return([]) }}
    {% endif %}
    {% set statements, existing = [], adapter.dispatch('stored_columns')(relation) %}
    {% for name, type in types.items() if name not in existing %}
        {% do statements.extend(adapter.dispatch('add_column')(relation, name, type, name.endswith(('_qty', '_amt', '_amt_lcl')))) %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}

{% macro delete_by_key(relation, rows, key, condition='true') -%}
    {{ adapter.dispatch('delete_by_key')(relation, rows, key, ([condition] + (config.get('incremental_predicates') or [])) | join(' and ')) }}
{%- endmacro %}
