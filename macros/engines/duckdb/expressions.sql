{% macro duckdb__numbers(count) -%}
    (select cast(range as integer) as n from range({{ count }}))
{%- endmacro %}

{% macro duckdb__quick_hash(text) -%}
    cast(hash({{ text }}) >> 1 as bigint)
{%- endmacro %}

{% macro duckdb__to_record(columns) -%}
    cast(json_object({{ each("'#', cast(# as varchar)", columns) }}) as varchar)
{%- endmacro %}

{% macro duckdb__from_record(record, column) -%}
    json_extract_string({{ record }}, '$.{{ column }}')
{%- endmacro %}

{% macro duckdb__first_few(text) -%}
    array_to_string(min({{ text }}, 5), chr(10))
{%- endmacro %}

{% macro duckdb__composed(text) %}nfc_normalize({{ text }}){% endmacro %}
