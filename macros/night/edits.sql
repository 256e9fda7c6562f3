{# A model that is edited is built again, and so is what is derived from it. The ledger has each table's checksum. #}

{% macro this_node() %}{{ return(graph.nodes.get(model.unique_id) if model.resource_type == 'model' else none) }}{% endmacro %}

{# Of a model's SQL, its config, the macros that it calls and the models that it reads. #}
{% macro checksum_of(node) %}
    {% set known = command_cache().setdefault('checksums', {}) %}
    {% if node.unique_id not in known %}
        {% set parts = [own_checksum(node)] %}
        {% for id in node.depends_on.nodes | sort if id.startswith(('model.', 'seed.')) %}
            {% set parent = graph.nodes[id] %}
            {% if parent.config.full_refresh != false %}
                {% do parts.append(checksum_of(parent)) %}
            {% elif parent.config.incremental_strategy in ('table', 'view') %}
                {# What lies behind a dimension or a base fact changes no row that is stored. #}
                {% do parts.append(own_checksum(parent)) %}
            {% endif %}
        {% endfor %}
        {% do known.update({node.unique_id: local_md5(parts | join)[:16]}) %}
    {% endif %}
    {{ return(known[node.unique_id]) }}
{% endmacro %}

{% macro own_checksum(node) %}
    {% set known = command_cache().setdefault('own_checksums', {}) %}
    {% if node.unique_id not in known %}
        {% set code = [node.raw_code or ''] + macros_behind(macros_called(node), {}).values() | list %}
        {% set values = [] %}
        {% for name in modules.re.findall('var\\(\\s*[\\x22\\x27](\\w+)', code | join) if name != 'extra_columns' %}{% do values.append(var(name, '')) %}{% endfor %}
        {% set config = [node.config.unique_key, node.config.incremental_strategy, node.config.meta, node.schema] %}
        {# A column that is switched off leaves each table that is derived. #}
        {% set columns_off = modules.re.findall('\\w+\\.\\w+', var('switched_off', []) | string) %}
        {% do known.update({node.unique_id: local_md5(node.checksum.checksum ~ code[1:] ~ values ~ config ~ columns_off)}) %}
    {% endif %}
    {{ return(known[node.unique_id]) }}
{% endmacro %}

{# dbt lists only those that it met while parsing, so the code is searched too. #}
{% macro macros_called(node) %}
    {% set ids = node.depends_on.macros | list %}
    {% for word in modules.re.findall('(\\w+)\\(', node.raw_code or '') | unique if word in context and context[word].macro is defined %}
        {% if context[word].macro.package_name == project_name %}{% do ids.append(context[word].macro.unique_id) %}{% endif %}
    {% endfor %}
    {{ return(ids | unique | list) }}
{% endmacro %}

{# The SQL of these macros and of those that they call, without those that only keep the batch's books. #}
{% macro macros_behind(ids, found) %}
    {% set installed = context['has_changed'].macro.original_file_path.removesuffix('night/edits.sql') %}
    {% for id in ids | sort if id not in found and id.split('.')[1] not in ('dbt', 'dbt_duckdb', 'dbt_trino') %}
        {% set macro = context[id.split('.')[1]][id.split('.')[2]].macro %}
        {% if not macro.original_file_path.startswith((installed ~ 'night/', installed ~ 'writes/', installed ~ 'engines/')) %}
            {% do found.update({id: macro.macro_sql}) %}
            {% do macros_behind(macro.depends_on.macros, found) %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}

{# Whether a model differs from the one that last wrote its table. Format 2 kept no checksums. #}
{% macro has_changed(node, built=none) %}
    {% set stored_checksum = (tonight().get('built', {}) if built is none else built).get(node.alias, {}).get('checksum') %}
    {{ return(true if stored_checksum and stored_checksum != checksum_of(node) else false) }}
{% endmacro %}
