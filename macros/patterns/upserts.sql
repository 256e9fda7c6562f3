{# One row per key: tonight's if it was sent, else the stored one. #}
{% macro sent_or_stored(subject, sent, before) %}
    {% set file = declared(subject) %}
    {% set columns = file.columns | join(', ') %}
    select {{ columns }}
    from (
        select *, row_number() over (partition by {{ file.key | join(', ') }} order by preference, {{ columns }}) as choice
        from (
            select {{ columns }}, 1 as preference from {{ sent }}
            {% if before %}
                union all
                select {{ columns_or_null(before, file.columns, file.types) }}, 2 from {{ before }} as stored_rows
            {% endif %}
        ) as candidates
    ) as ranked
    where choice = 1
{% endmacro %}
