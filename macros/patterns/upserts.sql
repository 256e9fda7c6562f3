{# One row per key: tonight's if it was sent, else the stored one. #}
{% macro sent_or_stored(subject, sent, before) %}
    {% set file = declared(subject) %}
    {% set columns = each('#', file.columns) %}
    {% set present = column_types('select * from ' ~ before) if before else [] %}
    select {{ columns }}
    from (
        select *, row_number() over (partition by {{ each('#', file.key) }} order by preference, {{ columns }}) as choice
        from (
            select {{ columns }}, 1 as preference from {{ sent }}
            {% if before %}
                union all
                select {% for name in file.columns %}{{ name if name in present else 'null' }}, {% endfor %}2 from {{ before }} as stored_rows
            {% endif %}
        ) as candidates
    ) as ranked
    where choice = 1
{% endmacro %}

{% macro translations(subject, sent, dimension, description) %}
    {% set key = declared(subject).key | first %}
    {% set before = stored(this.identifier) %}
    with known as (
        {{ sent_or_stored(subject, sent, before and '(select * from ' ~ before ~ " where fallback_flg = 'N')") }}
    ),

    translated as (
        select {{ key }}, language_code, {{ description }} from known where {{ description }} is not null
    )

    select *, 'N' as fallback_flg from translated
    union all
    select members.{{ key }}, languages.language_code, members.{{ description }}, 'Y'
    from {{ dimension }} as members
    cross join (select distinct language_code from translated) as languages
    where members.current_flg = 'Y' and members.row_wid <> -1 and not exists (
        select 1 from translated where translated.{{ key }} = members.{{ key }} and translated.language_code = languages.language_code
    )
{% endmacro %}
