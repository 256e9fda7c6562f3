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
    {{ return('changes' if strategy == 'add' and is_plain_sum(node) and has_fixed_keys(node) and adds_up(node, sql) else 'whole') }}
{% endmacro %}

{# A table of format 2 has no entry that says so, and is judged by the columns that it has. #}
{% macro was_written_whole() %}
    {% set node = this_node() %}
    {{ return((tonight().built[node.alias].upkeep or upkeep(node, 'select * from ' ~ this)) == 'whole') }}
{% endmacro %}

{% macro code_of(node) %}
    {{ return(modules.re.sub('(?s)--[^\\n]*|\\{#.*?#\\}|/\\*.*?\\*/', ' ', node.raw_code) | lower) }}
{% endmacro %}

{# Bare columns and sums of a fact's unapplied rows, with equal joins and one `group by`. Anything more may not add up. #}
{% macro is_plain_sum(node) %}
    {% set column, ref_ = '[\\w.]+', 'ref\\(.\\w+.\\)' %}
    {% set item = '(COLUMN( as \\w+)?|sum\\(COLUMN\\) as \\w+|\\{\\{sum_measures\\(.\\w+.\\)\\}\\})' %}
    {% set join = ' (inner )?join\\{\\{REF\\}\\}((as )?\\w+ )?(on COLUMN=COLUMN( and COLUMN=COLUMN)*|using\\([\\w,]+\\))' %}
    {% set query = 'select ?(ITEM,)+ITEM ?from\\{\\{unapplied\\(REF(,(history=)?REF)?\\)\\}\\}(as )?\\w+(JOIN)* group by [\\w.,]+' %}
    {% set pattern = query.replace('ITEM', item).replace('JOIN', join).replace('COLUMN', column).replace('REF', ref_) %}
    {% set code = modules.re.sub('(?s)\\{\\{\\s*config\\(.*?\\)\\s*\\}\\}', '', code_of(node)).split() | join(' ') %}
    {% set code = modules.re.sub(' ?([{},=(]) ?| (\\))', '\\1\\2', code) %}
    {{ return(modules.re.fullmatch(pattern ~ '|\\{\\{control_totals\\([^{}]*\\}\\}', code) is not none) }}
{% endmacro %}

{# It reads only dimensions and facts whose rows stay, and names no column of a dimension that can be overwritten. #}
{% macro has_fixed_keys(node) %}
    {% set dimensions, parents = ['w_product_d', 'w_int_org_d', 'w_prod_cat_dh', 'w_int_org_dh', 'w_mcal_day_d'], [] %}
    {% for id in node.depends_on.nodes %}{% do parents.append(id.split('.')[2]) %}{% endfor %}
    {% set facts = ['inventory_as_is_changes'] if node.config.meta.restates == 'wk_end_dt' else [] %}
    {% for subject in subjects(['transactions']) if subject == node.fqn[2] %}
        {% do facts.extend([fact_of(subject), subject ~ '_as_was', subject ~ '_as_was_changes', subject ~ '_as_is_changes']) %}
    {% endfor %}
    {% for name in parents if name not in dimensions + facts and not (name ~ '_changes' in facts and name ~ '_changes' in parents) %}
        {{ return(false) }}
    {% endfor %}

    {% set overwritten = declared('product').columns + declared('organization').columns %}
    {% for name in dimensions %}{% do overwritten.extend(graph.nodes['model.' ~ project_name ~ '.' ~ name].columns) %}{% endfor %}
    {% for word in modules.re.findall('\\w+', code_of(node)) | unique if word in overwritten %}
        {% if not (word.endswith('_wid') or word in ('item', 'org_num', 'day_dt', 'wk_end_dt')) %}{{ return(false) }}{% endif %}
    {% endfor %}
    {{ return(parents | select('in', facts) | list | length > 0) }}
{% endmacro %}

{# Its measures are summed and its other columns are the key. `meta.additive` vouches for any other model. #}
{% macro adds_up(node, sql) %}
    {% set key, subject = node.config.unique_key or [], node.fqn[2] %}
    {% if subject not in subjects(['transactions', 'positions']) %}{{ return(false) }}{% endif %}
    {% set key, code = [key] if key is string else key, code_of(node) %}
    {% set sums = modules.re.findall('\\)\\s+as\\s+(\\w+)', code) %}
    {% do sums.extend(declared(subject).measures if modules.re.search('sum_measures|control_totals', code) else []) %}
    {{ return(key and not key | select('in', sums) | list and not column_types(sql) | reject('in', key + sums + ['batch_id']) | list) }}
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
