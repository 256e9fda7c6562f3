{# The exceptions among transactions: tonight's rows that do not load, and the fate of each row that was waiting. #}
{% macro screen_transactions(subject, staged, fact) %}
    {% set file = declared(subject) %}
    {% set replacing = file_mode(subject) == 'REPLACE' %}
    {% set columns = ['reject_id', 'business_dt', 'row_id', 'file_name', 'row_no'] + file.columns %}

    with resent as (
        {{ resent_rows(subject, staged, fact) }}
        {% if file.has_intraday and received(['intraday']) %}
            union
            select row_id from {{ ref('intraday_sales') }} where is_resend
        {% endif %}
    ),

    held as (
        select row_id, hold_reason
        from {{ with_hold_reason(subject, staged, 'candidate.day_dt') }} as arrivals
        where hold_reason is not null
    ),

    set_aside as (
        select row_id, 'duplicate' as state, 'resend' as reason from resent
        union all
        select row_id, {{ state_for('hold_reason') }}, hold_reason from held where row_id not in (select row_id from resent)
    ),

    waiting as (
        select
            *,
            {% if replacing %}
                exists (
                    select 1 from {{ staged }} as new
                    where new.org_num = old.org_num and new.day_dt = old.day_dt and not {{ is_intraday('new.file_name') }}
                )
            {% else %}
                false
            {% endif %} as is_replaced
        from {{ with_hold_reason(subject, waiting_rows(subject, staged), 'candidate.day_dt') }} as old
    )

    select {{ each('arrivals.#', columns) }}, set_aside.state, set_aside.reason
    from {{ as_arrivals(staged) }} as arrivals
    inner join set_aside on arrivals.row_id = set_aside.row_id
    union all
    select
        {{ each('#', columns) }},
        case when is_replaced then 'superseded' else {{ state_for('hold_reason') }} end,
        case when is_replaced then 'replaced' else hold_reason end
    from waiting
{% endmacro %}

{# Tonight's rows for a transaction fact. #}
{% macro post_transactions(subject, staged, screened) %}
    {% set file = declared(subject) %}
    {% set labels = ['prod_wid', 'org_wid', 'day_dt', 'doc_curr_code'] + file.attributes %}
    {% set labels = labels + ([other_location_key(subject)] if file.other_location else []) %}
    {% set numbers, night = file.local_measures + file.amounts, tonight() %}

    with incoming as (
        select *, case when {{ is_intraday() if received(['intraday']) else 'false' }} then 'Y' else 'N' end as intraday_flg
        from {{ keyed_and_valued(subject, accepted(subject, staged, screened), 'fact.day_dt', ['file_name']) }} as valued
    ),

    {% if file_mode(subject) == 'REPLACE' and not rebuilding() %}
        {# Lines are matched copy for copy. What the file no longer has is reversed, and what is new is posted. #}
        {% set line = each('#', labels + numbers) %}
        both_sides as (
            select {{ line }}, intraday_flg, default_curr_flg, 'new' as side from incoming
            union all
            select
                {{ each('#', labels) }},
                {{ each("case when reversal_flg = 'Y' then -# else # end", numbers) }},
                {{ 'intraday_flg' if file.has_intraday else "'N'" }},
                default_curr_flg,
                case when reversal_flg = 'Y' then 'reversed' else 'old' end
            from {{ replaced_rows(widened(subject, this), staged) }} as replaced
        ),

        counted as (
            select
                *,
                row_number() over (partition by {{ line }}, side) as copy_no,
                sum(case side when 'old' then -1 else 1 end) over (partition by {{ line }}) as copies_missing
            from both_sides
        ),

        posted as (
            select {{ line }}, intraday_flg, default_curr_flg, 'N' as reversal_flg from counted where side = 'new' and copy_no <= copies_missing
            union all
            select {{ each('#', labels) }}, {{ each('-#', numbers) }}, intraday_flg, default_curr_flg, 'Y' from counted where side = 'old' and copy_no <= -copies_missing
        )
    {% else %}
        posted as (
            select *, 'N' as reversal_flg from incoming
        )
    {% endif %}

    select
        {{ each('#', labels + numbers) }},
        {{ tonight().currency }} as loc_curr_code,
        {% if night.is_history %}
            {# History stands for the nights that would have brought it. Only a correction is posted today. #}
            case when day_dt in (select day_dt from {{ history_days(subject) }} as days where not corrects) then day_dt else {{ night.date }} end
        {% else %}
            {{ night.date }}
        {% endif %} as posted_dt,
        {% if file.has_intraday %}intraday_flg,{% endif %}
        default_curr_flg,
        reversal_flg,
        {{ document_hash(subject) }} as document_hash
    from posted
{% endmacro %}

{# What earlier batches loaded for the locations and days that tonight's file names. #}
{% macro replaced_rows(fact, staged) -%}
    (
        select fact.*
        from {{ fact }} as fact
        inner join (
            select distinct locations.row_wid, staged.day_dt
            from {{ staged }} as staged
            inner join {{ ref('w_int_org_d') }} as locations on staged.org_num = locations.org_num
            where not {{ is_intraday('staged.file_name') }}
        ) as named on fact.org_wid = named.row_wid and fact.day_dt = named.day_dt
        where fact.batch_id < {{ tonight().batch_id }}
    )
{%- endmacro %}

{% macro control_totals(subject, fact) %}
    select totals.*, days.wk_end_dt
    from (select day_dt, {{ sum_measures(subject) }} from {{ unapplied(fact) }} as fact group by day_dt) as totals
    inner join {{ ref('w_mcal_day_d') }} as days on totals.day_dt = days.day_dt
{% endmacro %}
