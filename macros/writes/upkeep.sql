{#
    Adding tonight's rows to an aggregate is right only if its columns are sums and no stored row can move to another
    key. Where that cannot be shown, the table is written whole each night, which is right for any SQL.
#}

{# `base` cannot be derived again. Of the others, `changes` takes only tonight's, and `whole` is an aggregate that cannot. #}
{% macro upkeep(node, sql) %}
    {% set strategy = node.config.incremental_strategy %}
    {% if node.config.full_refresh == false %}{{ return('base') }}{% endif %}
    {% if strategy in ('table', 'view') %}{{ return(strategy) }}{% endif %}
    {% set built = tonight().built.get(node.alias, {}) %}
    {% if built.get('checksum') == checksum_of(node) %}{{ return(built.upkeep) }}{% endif %}
    {% if node.config.meta.additive or (strategy != 'add' and node.fqn[1] != 'aggregates') %}{{ return('changes') }}{% endif %}
    {% do refuse_tonight_alone(node) %}
    {{ return('changes' if has_fixed_keys(node) and (strategy != 'add' or adds_up(node, sql)) else 'whole') }}
{% endmacro %}

{# A table of format 2 has no entry that says so, and is judged by the columns that it has. #}
{% macro was_written_whole() %}
    {% set node = this_node() %}
    {{ return((tonight().built[node.alias].upkeep or upkeep(node, 'select * from ' ~ this)) == 'whole') }}
{% endmacro %}

{% macro code_of(node) %}
    {{ return(modules.re.sub('(?s)--[^\\n]*|\\{#.*?#\\}|/\\*.*?\\*/', ' ', node.raw_code) | lower) }}
{% endmacro %}

{% macro names_of(ids) %}
    {% set names = [] %}
    {% for id in ids %}{% do names.append(id.split('.')[2]) %}{% endfor %}
    {{ return(names) }}
{% endmacro %}

{# It asks what is due, reads only facts and dimensions, and names no column of those that can be overwritten. #}
{% macro has_fixed_keys(node) %}
    {% set dimensions = ['w_product_d', 'w_int_org_d', 'w_prod_cat_dh', 'w_int_org_dh', 'w_mcal_day_d'] %}
    {% set macros, parents = names_of(macros_called(node)), names_of(node.depends_on.nodes) %}
    {% set asking = ['unapplied', 'restated', 'control_totals'] %}
    {% set plain = ['declared', 'each', 'measures', 'sum_measures', 'named_sums', 'tonight', 'rebuilding', 'restate_from', 'restates_the_past', 'widened'] %}
    {% if not macros | select('in', asking) | list or macros | reject('in', asking + plain) | list %}{{ return(false) }}{% endif %}

    {% set facts = '(w_rtl_\\w+_f|\\w+_(as_was|as_was_changes|as_is_changes|legs))$' if node.config.incremental_strategy == 'add'
        else '(w_rtl_\\w+_f|w_rtl_inv_(it|sc)_lc_(dy|wk)_a|inventory_(by_day|changes))$' %}
    {% for name in parents if name not in dimensions and name ~ '_changes' not in parents and not modules.re.match(facts, name) %}
        {{ return(false) }}
    {% endfor %}

    {% set overwritten = declared('product').columns + declared('organization').columns %}
    {% for name in dimensions %}{% do overwritten.extend(graph.nodes['model.' ~ project_name ~ '.' ~ name].columns) %}{% endfor %}
    {% for word in modules.re.findall('\\w+', code_of(node)) | unique if word in overwritten %}
        {% if not (word.endswith('_wid') or word in ('item', 'org_num', 'day_dt', 'wk_end_dt')) %}{{ return(false) }}{% endif %}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}

{# Each other column is a measure, which every night then reconciles. `meta.additive` vouches for any other model. #}
{% macro adds_up(node, sql) %}
    {% set key, subject = node.config.unique_key, node.fqn[2] %}
    {% set is_checked = node.fqn[1] == 'aggregates' or node.alias == subject ~ '_totals' %}
    {% if not key or not is_checked or node.config.meta.reconciles == false or subject not in subjects(['transactions', 'positions']) %}
        {{ return(false) }}
    {% endif %}
    {% set sums = ([key] if key is string else key) + declared(subject).measures + ['batch_id'] %}
    {{ return(not column_types(sql) | reject('in', sums) | list) }}
{% endmacro %}

{% macro refuse_tonight_alone(node) %}
    {% set scratch = [] %}
    {% for id in node.depends_on.nodes if id in graph.nodes and graph.nodes[id].config.database == 'stage' %}{% do scratch.append(graph.nodes[id].name) %}{% endfor %}
    {% set code = code_of(node) %}
    {% if (scratch or modules.re.search('\\btonights\\(', code)) and not modules.re.search('rebuilding\\(|unapplied\\(\\s*ref\\([^)]*\\)\\s*,', code) %}
        {{ exceptions.raise_compiler_error(
            node.name ~ " reads only tonight's rows, so it would lack the earlier ones. "
            ~ "Read unapplied(ref('sales_as_was')), or give the rest as unapplied(ref(tonight's), history=ref(all))."
        ) }}
    {% endif %}
{% endmacro %}
