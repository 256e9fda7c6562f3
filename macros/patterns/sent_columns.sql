{# What the files have said, so that a value which was never sent is not taken for zero. #}

{# Whether a list of columns in ops.files has this one. #}
{% macro lists(columns, column) -%}
    strpos(',' || {{ columns }} || ',', ',{{ column }},') > 0
{%- endmacro %}

{# The rows of ops.files, under each day for which the file came. #}
{% macro files_by_day() -%}
    (
        select files.*, coalesce(history.day_dt, batches.business_dt) as day_dt
        from {{ source('ops', 'files') }} as files
        inner join {{ source('ops', 'batches') }} as batches on files.batch_id = batches.batch_id
        left join {{ source('ops', 'history_days') }} as history on files.batch_id = history.batch_id and files.interface = history.interface
    )
{%- endmacro %}

{# The first day for which a file had a value in this column, or null. #}
{% macro first_sent(interfaces, column) -%}
    (
        select min(day_dt) from {{ files_by_day() }} as files
        where interface in ('{{ interfaces | join("', '") }}') and {{ lists('filled_columns', column) }}
    )
{%- endmacro %}

{# Whether the file that brought a sales line had any value in this column. ops.files has a night's intraday files as one. #}
{% macro file_has(column) -%}
    {%- set files = source('ops', 'files') -%}
    (case
        when held_since is not null then cast(held_since as varchar) || case when {{ is_intraday() }} then 'intraday' else file_name end in (
            select cast(batches.business_dt as varchar) || files.file_name
            from {{ files }} as files
            inner join {{ source('ops', 'batches') }} as batches on files.batch_id = batches.batch_id
            where {{ lists('filled_columns', column) }}
        )
        else file_name in (
            select file_name from {{ tonights(files) }} as files group by file_name having bool_and({{ lists('filled_columns', column) }})
            {% if file_mode('intraday') %}
                union select file_name from {{ declared('intraday').table }} where {{ column }} is not null
            {% endif %}
        )
    end)
{%- endmacro %}

{# Whether a sales line's profit is unknown. A line of format 2 has no flag, and goes by the first file of all. #}
{% macro lacks_profit() -%}
    (coalesce(profit_flg, (
        select coalesce(min_by(case when {{ lists('filled_columns', 'sls_profit_amt_lcl') }} then 'Y' else 'N' end, batch_id), 'N')
        from {{ source('ops', 'files') }}
        where interface = 'SALES' and rows_read > 0
    )) = 'N')
{%- endmacro %}

{# A value, or null if it is zero only because the file of its day, in ops.days_covered as `days`, lacked it. #}
{% macro if_sent(value, measure) -%}
    case when {{ value }} <> 0 or days.has_{{ measure }} then {{ value }} end
{%- endmacro %}
