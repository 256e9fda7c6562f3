{# Runs before w_rtl_curr_mcal_g takes the new date. Nothing else in the warehouse is written until it has. #}
{% macro refuse_on_problems(problems) %}
    {% if execute %}
        {% set lines = [] %}
        {% for row in run_query('select * from ' ~ problems ~ ' where refuses order by rule_id') %}
            {% do lines.append(row.interface ~ ': ' ~ row.description ~ ' (' ~ row.rule_id ~ ', ' ~ row.occurrences ~ ')\n' ~ row.examples) %}
        {% endfor %}
        {% if lines %}
            {{ exceptions.raise_compiler_error('The night is refused.\n' ~ lines | join('\n')) }}
        {% endif %}
    {% endif %}
{% endmacro %}

{# `dbt build --select` can name any node, so each one checks for itself that its inputs hold tonight's batch. #}
{% macro require_inputs() %}
    {% if execute and not sampling() %}{% do adapter.dispatch('require_lease')() %}{% endif %}
    {% if execute and not sampling() and not nothing_is_staged() %}
        {% set night = tonight() %}
        {% set inputs = [] if is_scratch() or this.identifier == 'w_rtl_curr_mcal_g' else ['w_rtl_curr_mcal_g'] %}
        {% for id in model.depends_on.nodes if id.startswith(('model.', 'snapshot.')) %}
            {% set parent = graph.nodes[id] %}
            {% if parent.config.materialized in ('nightly', 'snapshot') and night.ledger.get(parent.alias) != night.batch_id and parent.alias not in inactive_tables() %}
                {% do inputs.append(parent.alias) %}
            {% endif %}
        {% endfor %}
        {% for name in inputs if night.ledger.get(name) != night.batch_id %}
            {{ exceptions.raise_compiler_error(
                name ~ ' does not hold the staged night yet. Run `dbt build --select +' ~ model.name ~ '`, or all of `dbt build`.'
            ) }}
        {% endfor %}
    {% endif %}
{% endmacro %}

{# Under --empty and --sample a model sees only some of its input, so it must store nothing. #}
{% macro sampling() %}
    {{ return(invocation_args_dict.get('empty') or invocation_args_dict.get('sample')) }}
{% endmacro %}
