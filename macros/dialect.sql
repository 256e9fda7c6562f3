{# The few expressions that engines spell differently. #}

{% macro numbers(count) %}{{ return(adapter.dispatch('numbers')(count)) }}{% endmacro %}
{% macro duckdb__numbers(count) -%}
    (select cast(range as integer) as n from range({{ count }}))
{%- endmacro %}

{# A hash that is stored, so it must not change with the engine's version, as DuckDB's hash() may. #}
{% macro stable_hash(text) %}{{ return(adapter.dispatch('stable_hash')(text)) }}{% endmacro %}
{% macro duckdb__stable_hash(text) -%}
    cast(md5_number_lower({{ text }}) >> 1 as bigint)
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
