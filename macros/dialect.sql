{# The few expressions that engines spell differently. #}

{% macro numbers(count) %}{{ return(adapter.dispatch('numbers')(count)) }}{% endmacro %}
{% macro duckdb__numbers(count) -%}
    (select cast(range as integer) as n from range({{ count }}))
{%- endmacro %}

{# It may change with the engine's version. ops.batches.hash_check shows when it has. #}
{% macro quick_hash(text) %}{{ return(adapter.dispatch('quick_hash')(text)) }}{% endmacro %}
{% macro duckdb__quick_hash(text) -%}
    cast(hash({{ text }}) >> 1 as bigint)
{%- endmacro %}

{# Values go in as text, so that decimals come back exact. #}
{% macro to_record(columns) %}{{ return(adapter.dispatch('to_record')(columns)) }}{% endmacro %}
{% macro duckdb__to_record(columns) -%}
    cast(json_object({{ each("'#', cast(# as varchar)", columns) }}) as varchar)
{%- endmacro %}

{% macro from_record(record, column) %}{{ return(adapter.dispatch('from_record')(record, column)) }}{% endmacro %}
{% macro duckdb__from_record(record, column) -%}
    json_extract_string({{ record }}, '$.{{ column }}')
{%- endmacro %}

{% macro first_few(text) %}{{ return(adapter.dispatch('first_few')(text)) }}{% endmacro %}
{% macro duckdb__first_few(text) -%}
    array_to_string(min({{ text }}, 5), chr(10))
{%- endmacro %}
