{# One row per key: tonight's if it was sent, else the stored one. #}
{% macro sent_or_stored(subject, sent, before) %}
    {% set file = declared(subject) %}
    {% set columns = each('#', file.columns) %}
    select {{ columns }}
    from (
        select *, row_number() over (partition by {{ each('#', file.key) }} order by preference, {{ columns }}) as choice
        from (
            select {{ columns }}, 1 as preference from {{ sent }}
            {% if before %}
                union all
                select {{ columns }}, 2 from {{ before }}
            {% endif %}
        ) as candidates
    ) as ranked
    where choice = 1
{% endmacro %}
