{#
    Lists that come from dbt's graph, so that a new fact, aggregate or export needs no entry anywhere.
    dbt has no graph yet while it parses, so it cannot know these as inputs. A node that reads such a list names the
    folder in `meta.runs_after`, and `dayclose` runs it after that folder's models.
#}

{% macro models_in(folder) %}
    {% set found, path = [], folder.split('/') %}
    {% for node in (graph.nodes.values() if execute else []) if node.resource_type == 'model' and node.fqn[1:path | length + 1] == path %}
        {% do found.append(node) %}
    {% endfor %}
    {{ return(found | sort(attribute='alias')) }}
{% endmacro %}

{# The subjects whose interfaces are of these kinds. #}
{% macro subjects(kinds) %}
    {% set found = [] %}
    {% for table in (graph.sources.values() if execute else []) if table.config.meta.kind in kinds %}
        {% do found.append(table.config.meta.interface | lower) %}
    {% endfor %}
    {{ return(found | unique | sort) }}
{% endmacro %}

{# For each fact that has ever been received, the relation of its `<subject>_screened` model. #}
{% macro screened_facts() %}
    {% set found, facts = {}, received(subjects(['transactions', 'positions'])) %}
    {% for node in models_in('si') if node.alias.endswith('_screened') and node.alias.removesuffix('_screened') in facts %}
        {% do found.update({node.alias.removesuffix('_screened'): node.relation_name}) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{% macro exports() %}
    {% set found = [] %}
    {% for node in models_in('exports') if node.config.schema == 'rdx' and not node.alias.startswith('rap_intf_') %}
        {% if node.config.materialized == 'nightly' and node.config.incremental_strategy in ('export', 'view') %}
            {% do found.append(node) %}
        {% elif node.config.materialized != 'ephemeral' %}
            {% do refuse_export(node) %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# Each aggregate of a subject that has a key and is up to date, with its columns. `meta.reconciles: false` leaves one out. #}
{% macro aggregates_to_reconcile(subject) %}
    {% set found, night = [], tonight() %}
    {% for node in models_in('aggregates/' ~ subject) if node.config.unique_key and node.config.meta.reconciles != false %}
        {% set is_built = run_by_dayclose() or (is_ready(node.alias) and not missing_inputs(node)) %}
        {% if is_built and node.alias not in night.skipped and node.config.materialized == 'nightly' and not sampling() %}
            {% do found.append([node, column_types('select * from ' ~ node.relation_name)]) %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# The name of a subject's base fact, which is the table that appends what its screening lets through. #}
{% macro fact_of(subject) %}
    {% for node in graph.nodes.values() if node.config.incremental_strategy == 'append' and node.resource_type == 'model' %}
        {% for id in node.depends_on.nodes if id.endswith('.' ~ subject ~ '_screened') %}{{ return(node.alias) }}{% endfor %}
    {% endfor %}
{% endmacro %}

{# The day or week column in a table's key, if it has one. #}
{% macro period_of(key) %}{{ return('day_dt' if 'day_dt' in key else 'wk_end_dt' if 'wk_end_dt' in key else none) }}{% endmacro %}
