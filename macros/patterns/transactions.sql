{# The rules for posting transactions. #}

{# History stands for the nights that would have brought it. Only a correction is posted today. #}
{% macro posting_date(subject) -%}
    {%- if tonight().is_history -%}
        case when day_dt in (select day_dt from {{ history_days(subject) }} as days where not corrects) then day_dt else {{ tonight().date }} end
    {%- else -%}
        {{ tonight().date }}
    {%- endif -%}
{%- endmacro %}

{# Whether tonight's file replaces the location and day of this row. #}
{% macro is_replaced(subject, row, staged) -%}
    {%- if file_mode(subject) == 'REPLACE' -%}
        exists (
            select 1 from {{ staged }} as new
            where new.org_num = {{ row }}.org_num and new.day_dt = {{ row }}.day_dt and not {{ is_intraday('new.file_name') }}
        )
    {%- else -%}
        false
    {%- endif -%}
{%- endmacro %}

{# The location versions and days that tonight's file names. #}
{% macro replaced_days(staged) -%}
    (
        select distinct locations.row_wid, staged.day_dt
        from {{ staged }} as staged
        inner join {{ ref('w_int_org_d') }} as locations on staged.org_num = locations.org_num
        where not {{ is_intraday('staged.file_name') }}
    )
{%- endmacro %}

{# What earlier batches loaded for those. #}
{% macro replaced_rows(fact, staged) -%}
    (
        select fact.*
        from {{ fact }} as fact
        inner join {{ replaced_days(staged) }} as named on fact.org_wid = named.row_wid and fact.day_dt = named.day_dt
        where fact.batch_id < {{ tonight().batch_id }}
    )
{%- endmacro %}

{# The columns of a fact's row that say what it is, as against how much. #}
{% macro line_labels(subject) %}
    {% set file = declared(subject) %}
    {{ return(['prod_wid', 'org_wid', 'day_dt', 'doc_curr_code'] + file.attributes + ([other_location_key(subject)] if file.other_location else [])) }}
{% endmacro %}

{#
    The rows that turn `old` into `new`, matched copy for copy: what is new is posted, and what has gone is reversed.
    `flags` go along, and are not compared.
#}
{% macro difference(subject, new, old, flags) %}
    {% set numbers = declared(subject).local_measures + declared(subject).amounts %}
    {% set labels, flags = line_labels(subject) | join(', '), flags | join(', ') %}
    {% set line = labels ~ ', ' ~ numbers | join(', ') %}
    with both_sides as (
        select {{ line }}, {{ flags }}, 'new' as side from {{ new }}
        union all
        select
            {{ labels }}, {{ each("case when reversal_flg = 'Y' then -# else # end", numbers) }}, {{ flags }},
            case when reversal_flg = 'Y' then 'reversed' else 'old' end
        from {{ old }} as replaced
    ),

    counted as (
        select
            *,
            row_number() over (partition by {{ line }}, side) as copy_no,
            sum(case side when 'old' then -1 else 1 end) over (partition by {{ line }}) as copies_missing
        from both_sides
    )

    select {{ line }}, {{ flags }}, 'N' as reversal_flg from counted where side = 'new' and copy_no <= copies_missing
    union all
    select {{ labels }}, {{ each('-#', numbers) }}, {{ flags }}, 'Y' from counted where side = 'old' and copy_no <= -copies_missing
{% endmacro %}
