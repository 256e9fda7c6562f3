{# The exceptions among transactions: tonight's rows that do not load, and the fate of each row that was waiting. #}
{% macro screen_transactions(subject, staged, fact) %}
    {% set file = declared(subject) %}
    {% set replacing = file_mode(subject) == 'REPLACE' %}
    {% set columns = ['reject_id', 'business_dt', 'row_id', 'file_name', 'row_no'] + file.columns %}

    with resent as (
        {% if fact and file_mode(subject) not in ('REPLACE', 'CHANGES') %}
            {{ resent_rows(subject, staged, fact) }}
        {% else %}
            select row_id from {{ staged }} where false
        {% endif %}
        {% if subject == 'sales' and received(['intraday']) %}union {{ intraday_repeats(staged, none if replacing else fact) }}{% endif %}
    ),

    held as (
        select row_id, hold_reason
        from {{ with_hold_reason(subject, staged, 'candidate.day_dt') }} as arrivals
        where hold_reason is not null
    ),

    set_aside as (
        select row_id, 'duplicate' as state, 'resend' as reason from resent
        union all
        select row_id, 'held', hold_reason from held where row_id not in (select row_id from resent)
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
        case when is_replaced then 'superseded' when hold_reason is null then 'loaded' else 'held' end,
        case when is_replaced then 'replaced' else hold_reason end
    from waiting
{% endmacro %}

{# Tonight's rows that equal, in every column, one that an earlier night brought. #}
{% macro resent_rows(subject, staged, fact) %}
    {% set file = declared(subject) %}
    with late as (
        select *, {{ document_hash(subject) }} as document_hash
        from {{ staged }}
        where {{ may_be_known(subject) }}
    ),

    {# Reading one narrow column first spares most nights from reading the wide ones. #}
    seen as (
        select distinct document_hash from {{ fact }}
        where day_dt in (select day_dt from late) and document_hash in (select document_hash from late)
    ),

    {% set suspect = 'document_hash in (select document_hash from seen)' if tonight().hashes_agree else 'true' %}
    suspects as (
        select * from late where {{ suspect }}
    ),

    loaded as (
        select * from {{ widened(subject, fact) }} as fact
        where day_dt in (select day_dt from suspects) and {{ suspect }} and reversal_flg = 'N'
    ),

    repeats as (
        select new.row_id
        from suspects as new
        inner join loaded as old
            on new.day_dt = old.day_dt
            and {{ each('new.# is not distinct from old.#', (file.attributes + file.local_measures), ' and ') }}
        inner join {{ stored('w_product_d') }} as items on old.prod_wid = items.row_wid and new.item = items.item
        inner join {{ stored('w_int_org_d') }} as locations on old.org_wid = locations.row_wid and new.org_num = locations.org_num
        where coalesce(new.doc_curr_code, locations.curr_code, old.doc_curr_code) = old.doc_curr_code
        union
        select new.row_id
        from {{ staged }} as new
        inner join {{ earlier_rejects(subject, staged, "state in ('held', 'discarded')") }} as old
            on {{ each('new.# is not distinct from old.#', file.columns | reject('eq', 'loc_curr_code') | list, ' and ') }}
    )

    select row_id from repeats
    {% if file.document not in file.required %}
        {# With no document number, an equal row is a new event, unless its whole location and day came again. #}
        except
        select arrived.row_id
        from {{ staged }} as arrived
        where arrived.{{ file.document }} is null and exists (
            select 1 from {{ staged }} as fresh
            where fresh.org_num = arrived.org_num and fresh.day_dt = arrived.day_dt and fresh.row_id not in (select row_id from repeats)
        )
    {% endif %}
{% endmacro %}

{# Whether earlier batches can have loaded anything for a row's day. #}
{% macro may_be_known(subject) -%}
    {%- set totals = stored(subject ~ '_totals', 'ops') -%}
    day_dt <= {{ tonight().previous_date }}
    {%- if tonight().is_history and totals and tonight().ledger.get(totals.identifier) == tonight().previous_batch_id %}
        and day_dt in (select day_dt from {{ totals }})
    {%- endif %}
{%- endmacro %}

{% macro document_hash(subject) -%}
    {{ quick_hash('coalesce(' ~ declared(subject).document ~ ", '')") }}
{%- endmacro %}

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
            select {{ line }}, intraday_flg, 'new' as side from incoming
            union all
            select
                {{ each('#', labels) }},
                {{ each("case when reversal_flg = 'Y' then -# else # end", numbers) }},
                'N',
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
            select {{ line }}, intraday_flg, 'N' as reversal_flg from counted where side = 'new' and copy_no <= copies_missing
            union all
            select {{ each('#', labels) }}, {{ each('-#', numbers) }}, 'N', 'Y' from counted where side = 'old' and copy_no <= -copies_missing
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
        {% if subject == 'sales' %}intraday_flg,{% endif %}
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
