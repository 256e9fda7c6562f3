{#
    The ways in which a table takes a night. Each gives a list of statements. Rows carry the batch that last wrote them.

    append       new rows only
    add          sums into the row with the same `unique_key`
    upsert       replaces the row with the same `unique_key`
    open_close   rows with sign -1 leave by `unique_key`, those with sign 1 enter, and those with sign 0 do both
    export       a new run; runs past their time leave

    With `meta={'restates': column}`, earlier rows of the restated() periods give way to tonight's.
    With 'ranges' for the column, those are the date ranges that a history's snapshots or a corrected rate touch.
#}
{% macro write_incremental(strategy, relation, sql, fresh) %}
    {% set batch_id = tonight().batch_id %}
    {% set model_rows = '(\n' ~ sql ~ '\n)' %}
    {% set key = config.get('unique_key') %}
    {% set key = [key] if key is string else key %}
    {% if strategy in ('upsert', 'open_close') and not key %}
        {{ exceptions.raise_compiler_error('The strategy ' ~ strategy ~ ' needs a unique_key') }}
    {% endif %}

    {% set types = column_types(sql) %}
    {% set is_signed = types.pop('sign', none) %}
    {% set columns = types | list %}
    {% set stamp = 'run_id' if strategy == 'export' else 'batch_id' %}
    {% set stamped = 'select ' ~ batch_id ~ ' as ' ~ stamp ~ ', ' ~ each('"#"', columns) ~ ' from ' ~ model_rows ~ ' as model_rows' %}
    {% set stamped = stamped ~ (' where sign <> -1' if is_signed else '') %}
    {% if fresh %}{{ return([write_table(relation, stamped)]) }}{% endif %}

    {% set statements = add_new_columns(relation, types) %}
    {% set insert_into = 'insert into ' ~ relation ~ ' (' ~ stamp ~ ', ' ~ each('"#"', columns) ~ ') ' %}
    {% if strategy == 'append' %}
        {% do statements.append(insert_into ~ stamped) %}
    {% elif strategy == 'export' %}
        {% if tonight().ledger.get(relation.identifier) == batch_id %}{% do statements.append('delete from ' ~ relation ~ ' where run_id = ' ~ batch_id) %}{% endif %}
        {% do statements.extend([expire_runs(relation), insert_into ~ stamped]) %}
    {% elif strategy == 'open_close' %}
        {% set leaving = '(select * from ' ~ model_rows ~ ' as model_rows where sign <> 1)' %}
        {% do statements.extend([delete_by_key(relation, leaving, key), insert_into ~ stamped]) %}
    {% elif strategy == 'upsert' %}
        {% do statements.extend([insert_into ~ stamped, delete_by_key(relation, tonights(relation), key, 'batch_id <> ' ~ batch_id)]) %}
    {% elif strategy == 'add' %}
        {% do statements.extend(adapter.dispatch('add_by_key')(relation, stamped, key, columns | reject('in', key) | list)) %}
    {% else %}
        {{ exceptions.raise_compiler_error('Unknown strategy ' ~ strategy) }}
    {% endif %}

    {% set period = config.get('meta', {}).get('restates') %}
    {% if period and (period != 'ranges' or restates_the_past()) %}
        {% set earlier = '(' ~ touches_backfill_span() ~ ' or ' ~ has_corrected_rate('to_dt') ~ ')' if period == 'ranges' else restated(period) %}
        {% set clear = 'delete from ' ~ relation ~ ' where ' ~ earlier ~ ' and batch_id <> ' ~ batch_id %}
        {# An appending model may read the rows that it replaces. #}
        {% do statements.insert(statements | length if strategy == 'append' else 0, clear) %}
    {% endif %}
    {{ return(statements) }}
{% endmacro %}

{% macro column_types(sql) %}{{ return(adapter.dispatch('column_types')(sql ~ '\n')) }}{% endmacro %}

{# A column that is declared later reaches a table that already holds data. Its measures start at zero. #}
{% macro add_new_columns(relation, types) %}
    {% set night = tonight() %}
    {% if run_by_dayclose() and night.is_same_project and night.ledger.get(relation.identifier) == night.previous_batch_id and not has_changed(this_node()) %}
        {{ return([]) }}
    {% endif %}
    {% set statements, existing = [], adapter.dispatch('stored_columns')(relation) %}
    {% for name, type in types.items() if name in existing and not can_hold(existing[name], type) %}
        {{ exceptions.raise_compiler_error(
            relation.identifier ~ ' stores ' ~ name ~ ' as ' ~ existing[name] ~ ', which would change values of its new type, ' ~ type
            ~ '. Put the type back, or give the column a new name, or run `dayclose replay` to store all history anew.'
        ) }}
    {% endfor %}
    {% for name, type in types.items() if name not in existing %}
        {% do statements.extend(adapter.dispatch('add_column')(relation, name, type, name.endswith(('_qty', '_amt', '_amt_lcl')))) %}
    {% endfor %}
    {{ return(statements) }}
{% endmacro %}

{# An insert casts in silence: 007 becomes 7, and 2.5 becomes 3. Text holds anything. #}
{% macro can_hold(stored_type, type) %}
    {% set kinds = [] %}
    {% for name in [stored_type | lower, type | lower] %}
        {% set scale = modules.re.match('decimal\\(\\d+, ?(\\d+)', name) %}
        {% set places = scale[1] | int if scale else 0 if 'int' in name else 99 if name in ('double', 'float', 'real') else none %}
        {% do kinds.append([name.split('(')[0] if places is none else 'number', places or 0]) %}
    {% endfor %}
    {{ return(kinds[0][0] == 'varchar' or (kinds[0][0] == kinds[1][0] and kinds[0][1] >= kinds[1][1])) }}
{% endmacro %}

{% macro delete_by_key(relation, rows, key, condition='true') -%}
    {{ adapter.dispatch('delete_by_key')(relation, rows, key, condition) }}
{%- endmacro %}

{# A null is a value of a key too. The plain comparison is quicker, so it is kept for the columns that have none. #}
{% macro same_key(key, new='new.') -%}
    {% for name in key -%}
        {% set is_filled = name in ('prod_wid', 'org_wid', 'prod_dh_wid', 'org_dh_wid', 'day_dt', 'wk_end_dt', 'rtl_type_code', 'reject_id') -%}
        (old.{{ name }} {{ '=' if is_filled else 'is not distinct from' }} {{ new }}{{ name }}){{ ' and ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
