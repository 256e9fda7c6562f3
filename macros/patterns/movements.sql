{#
    The skeletons that the movement facts share: receipts, adjustments, transfers, returns to vendors and markdowns.
    sales_screened and w_rtl_sls_trx_it_lc_dy_f have the same steps, written out.
#}

{# The exceptions among transactions: tonight's rows that do not load, and the fate of each row that was waiting. #}
{% macro screen_transactions(subject, staged, fact, totals=none) %}
    {% set columns = declared(subject).columns | join(', ') %}

    with resent as (
        {{ resent_rows(subject, staged, fact, totals) }}
    ),

    set_aside as (
        select row_id, 'duplicate' as state, 'resend' as reason from resent
        union all
        select row_id, {{ state_for('hold_reason') }}, hold_reason
        from {{ with_hold_reason(subject, staged, 'candidate.day_dt') }} as arrivals
        where hold_reason is not null and row_id not in (select row_id from resent)
    ),

    waiting as (
        select *, {{ is_replaced(subject, 'lines', staged) }} as is_replaced
        from {{ with_hold_reason(subject, waiting_rows(subject, staged), 'candidate.day_dt') }} as lines
    )

    select reject_id, business_dt, arrivals.row_id, file_name, row_no, {{ columns }}, set_aside.state, set_aside.reason
    from {{ as_arrivals(staged) }} as arrivals
    inner join set_aside on arrivals.row_id = set_aside.row_id
    union all
    select
        reject_id, business_dt, row_id, file_name, row_no, {{ columns }},
        case when is_replaced then 'superseded' else {{ state_for('hold_reason') }} end,
        case when is_replaced then 'replaced' else hold_reason end
    from waiting
{% endmacro %}

{# Tonight's rows for a transaction fact. #}
{% macro post_transactions(subject, staged, screened) %}
    {% set file, rates = declared(subject), ref('carried_rates') %}
    {% set columns = (line_labels(subject) + file.local_measures + file.amounts) | join(', ') %}

    with valued as (
        select * from {{ keyed_and_valued(subject, accepted(subject, staged, screened), 'fact.day_dt') }} as valued
    ),

    sent as (
        {% if file_mode(subject) == 'REPLACE' and not rebuilding() %}
            {{ difference(subject, 'valued', replaced_rows(widened(subject, this), staged), ['default_curr_flg']) }}
        {% else %}
            select *, 'N' as reversal_flg from valued
        {% endif %}
    ),

    posted as (
        select {{ columns }}, default_curr_flg, reversal_flg from sent
        {% if corrected_rates() and file.amounts and not rebuilding() %}
            union all
            select {{ columns }}, default_curr_flg, reversal_flg
            from ({{ revalued_rows(subject, widened(subject, this), rates, staged, ['default_curr_flg']) }}) as revalued
        {% endif %}
    )

    select
        {{ columns }},
        {{ tonight().currency }} as loc_curr_code,
        {{ posting_date(subject) }} as posted_dt,
        default_curr_flg,
        reversal_flg,
        {{ document_hash(subject) }} as document_hash
    from posted
{% endmacro %}

{% macro control_totals(subject, fact) %}
    select totals.*, days.wk_end_dt
    from (select day_dt, {{ sum_measures(subject) }} from {{ unapplied(fact) }} as fact group by day_dt) as totals
    inner join {{ ref('w_mcal_day_d') }} as days on totals.day_dt = days.day_dt
{% endmacro %}
