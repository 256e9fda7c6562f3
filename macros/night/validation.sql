{# Runs before w_rtl_curr_mcal_g takes the new date. Nothing else in the warehouse is written until it has. #}
{% macro refuse_on_problems() %}
    {% if execute %}
        {% set lines = [] %}
        {% for row in run_query('select * from ' ~ scratch_table('problems') ~ ' where refuses order by rule_id') %}
            {% do lines.append(row.interface ~ ': ' ~ row.description ~ ' (' ~ row.rule_id ~ ', ' ~ row.occurrences ~ ')\n' ~ row.examples) %}
        {% endfor %}
        {% if lines %}
            {{ exceptions.raise_compiler_error('The night is refused.\n' ~ lines | join('\n')) }}
        {% endif %}
    {% endif %}
{% endmacro %}

{# Whether a table holds tonight's batch, or is left out of it. #}
{% macro is_ready(name) %}{{ return(tonight().ledger.get(name) == tonight().batch_id or name in inactive_tables()) }}{% endmacro %}

{# The tables behind a node that lack tonight's batch. It looks through ephemeral models, and those that are left out. #}
{% macro missing_inputs(node) %}
    {% set missing, night = [], tonight() %}
    {% for id in node.depends_on.nodes if id.startswith(('model.', 'snapshot.')) %}
        {% set parent = graph.nodes[id] %}
        {% if night.ledger.get(parent.alias) == night.batch_id %}
        {% elif parent.config.materialized == 'ephemeral' or parent.alias in inactive_tables() %}
            {% do missing.extend(missing_inputs(parent)) %}
        {% elif parent.config.materialized in ('nightly', 'snapshot') %}
            {% do missing.append(parent.alias) %}
        {% endif %}
    {% endfor %}
    {{ return(missing) }}
{% endmacro %}

{# The tables of this model's `meta.runs_after` folder that lack tonight's batch. Only plain dbt can start it too early. #}
{% macro missing_from_folder() %}
    {% set missing, folder = [], config.get('meta', {}).get('runs_after') %}
    {% for node in (models_in(folder) if folder and not run_by_dayclose() else []) if node.config.materialized == 'nightly' %}
        {% if node.alias != this.identifier and not is_ready(node.alias) %}{% do missing.append(node.alias) %}{% endif %}
    {% endfor %}
    {{ return(missing) }}
{% endmacro %}

{# `dbt build --select` can name any node, so each one checks for itself that its inputs hold tonight's batch. #}
{% macro require_inputs() %}
    {% if execute and not sampling() %}{% do adapter.dispatch('require_lease')() %}{% endif %}
    {% if execute and not sampling() and not nothing_is_staged() %}
        {% if missing_from_folder() %}
            {{ exceptions.raise_compiler_error('The staged night is not validated yet. Run `dayclose load` again.') }}
        {% endif %}
        {% if not run_by_dayclose() %}{% do require_staged_columns() %}{% endif %}
        {% for name in ([] if run_by_dayclose() else missing_inputs(model)) %}
            {{ exceptions.raise_compiler_error(
                name ~ ' does not hold the staged night yet. Run `dbt build --select +' ~ model.name ~ '`, or all of `dbt build`.'
            ) }}
        {% endfor %}
    {% endif %}
{% endmacro %}

{# `dayclose load` checks that no stored column is dropped, so plain dbt may build only with the columns that it staged. #}
{% macro require_staged_columns() %}
    {% for subject in ([] if command_cache().get('has_staged_columns') else tonight().received | unique) %}
        {% for table in graph.sources.values() if table.config.meta.interface == subject | upper and table.columns and not table.name.endswith('_dat') %}
            {% set staged = column_types('select * from ' ~ table.relation_name) %}
            {% set extra = staged | reject('in', declared(subject).columns + ['row_id', 'file_name', 'row_no', 'is_resend']) | list %}
            {% for name in extra + declared(subject).columns | reject('in', staged) | list %}
                {{ exceptions.raise_compiler_error('The project has gained or lost ' ~ subject ~ '.' ~ name ~ ' since the night was staged. Run `dayclose load` again.') }}
            {% endfor %}
        {% endfor %}
    {% endfor %}
    {% do command_cache().update({'has_staged_columns': true}) %}
{% endmacro %}
