{# Schemas are part of the contract with readers, so they take no prefix from the target. #}
{% macro generate_schema_name(name, node) -%}
    {{ name or target.schema }}
{%- endmacro %}
