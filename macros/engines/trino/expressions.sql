{% macro trino__numbers(count) -%}
    (select cast(n as integer) as n from unnest(sequence(0, {{ count - 1 }})) as numbers (n))
{%- endmacro %}

{% macro trino__quick_hash(text) -%}
    from_big_endian_64(xxhash64(to_utf8({{ text }})))
{%- endmacro %}

{# Spelled as DuckDB spells it, since a reject's id comes from this text. #}
{% macro trino__to_record(columns) -%}
    '{' || concat_ws(',', {{ each("'\"#\":' || coalesce(json_format(cast(cast(# as varchar) as json)), 'null')", columns) }}) || '}'
{%- endmacro %}

{% macro trino__from_record(record, column) -%}
    json_extract_scalar({{ record }}, '$.{{ column }}')
{%- endmacro %}

{% macro trino__first_few(text) -%}
    array_join(min({{ text }}, 5), chr(10))
{%- endmacro %}

{% macro trino__composed(text) %}normalize({{ text }}){% endmacro %}
