{# The exceptions among positions: tonight's rows that do not load, and the fate of each row that was waiting. #}
{% macro screen_positions(subject, staged, fact) %}
    {% if backfill_span() %}{{ return(screen_snapshots(subject, staged)) }}{% endif %}
    {% set file, night = declared(subject), tonight() %}
    {% set pair = each('#', file.key) %}
    {% set columns = ['reject_id', 'business_dt', 'row_id', 'file_name', 'row_no'] + file.columns %}

    with waiting as (
        select * from {{ waiting_rows(subject, staged) }} as waiting
    ),

    {# Most item/location pairs have one row, dated tonight. Only the others need ranking. #}
    unusual as (
        select {{ pair }} from {{ staged }} group by {{ pair }} having count(*) > 1
        union
        select {{ pair }} from {{ with_hold_reason(subject, staged, night.date) }} as arrivals
        where hold_reason is not null or day_dt <> {{ night.date }}
        union
        select {{ pair }} from waiting
    ),

    candidates as (
        select arrivals.*
        from {{ as_arrivals(staged) }} as arrivals
        inner join unusual on {{ each('arrivals.# = unusual.#', file.key, ' and ') }}
        union all
        select * from waiting
    ),

    {# The latest date that earlier nights, or tonight's FULL file, have given for each pair. #}
    latest as (
        select {{ pair }}, max(sent_dt) as sent_dt
        from (
            select {{ pair }}, day_dt as sent_dt from candidates where false
            {% if fact %}
                union all
                select {{ each('unusual.#', file.key) }}, ranges.sent_dt
                from unusual
                inner join {{ stored('w_product_d') }} as items on unusual.item = items.item
                inner join {{ stored('w_int_org_d') }} as locations on unusual.org_num = locations.org_num
                inner join {{ fact }} as ranges
                    on items.row_wid = ranges.prod_wid and locations.row_wid = ranges.org_wid
                    {% for name in file.key[2:] %}and unusual.{{ name }} = ranges.{{ name }} {% endfor %}
                where ranges.to_dt = {{ end_of_time() }}
            {% endif %}
            {% if file_mode(subject) == 'FULL' %}
                union all
                select {{ each('waiting.#', file.key) }}, named.day_dt
                from waiting
                inner join {{ named_locations(staged) }} as named on waiting.org_num = named.org_num
            {% endif %}
        ) as dates
        group by {{ pair }}
    ),

    judged as (
        select
            candidates.*,
            candidates.day_dt < latest.sent_dt or row_number() over (
                partition by {{ each('candidates.#', file.key) }}
                order by candidates.day_dt desc, candidates.business_dt desc, candidates.row_id
            ) > 1 as is_superseded
        from {{ with_hold_reason(subject, 'candidates', night.date) }} as candidates
        left join latest on {{ each('candidates.# = latest.#', file.key, ' and ') }}
    )

    select
        {{ each('#', columns) }},
        case when is_superseded then 'superseded' else {{ state_for('hold_reason') }} end as state,
        case when is_superseded then 'newer_position' else hold_reason end as reason
    from judged
    where is_superseded or hold_reason is not null or reject_id is not null
{% endmacro %}

{% macro named_locations(staged) -%}
    (select org_num, max(day_dt) as day_dt from {{ staged }} group by org_num)
{%- endmacro %}

{# The ranges that tonight closes (FACTCLOSE) and opens (FACTOPEN). A closed range replaces its open self. #}
{% macro open_and_close(subject, staged, screened) %}
    {% set file, night = declared(subject), tonight() %}
    {% set key = ['prod_wid', 'org_wid'] + file.key[2:] %}
    {% set labels = file.attributes | reject('in', key) | list + ['doc_curr_code'] %}
    {% set values = labels + file.local_measures + file.amounts %}
    {% set calendar = ref('known_days') %}
    {% if backfill_span() %}{{ return(snapshot_ranges(subject, staged, screened, key, values, calendar)) }}{% endif %}
    {% set stored_fact = this if rebuilding() else widened(subject, this) %}
    {% set carried = carried_positions(subject, staged, stored_fact, key, labels) %}

    with sent as (
        select {{ each('#', key + values) }}, day_dt as sent_dt
        from {{ keyed_and_valued(subject, accepted(subject, staged, screened), night.date) }} as valued
    )

    {% if rebuilding() %}
        select *, {{ night.date }} as from_dt, {{ end_of_time() }} as to_dt from sent
    {% else %}
        , {{ carried }},

        incoming as (
            select * from sent
            union all
            select * from carried
            where not exists (select 1 from sent where {{ each('sent.# = carried.#', key, ' and ') }})
        ),

        {# A position that is sent again unchanged keeps its range, so that full snapshots do not swell the table. #}
        compared as (
            select
                new.*,
                {{ each('old.# as old_#', values + ['sent_dt', 'from_dt']) }},
                ({{ each('(new.# is not distinct from old.#)', values, ' and ') }}) as is_same
            from incoming as new
            left join {{ open_ranges(stored_fact) }} as old on {{ each('new.# = old.#', key, ' and ') }}
        )

        select {{ each('#', key + values) }}, sent_dt, from_dt, {{ night.yesterday }} as to_dt
        from reclassified
        union all
        select {{ each('#', key) }}, {{ each('old_#', values) }}, old_sent_dt, old_from_dt, {{ night.yesterday }}
        from compared
        where not is_same and old_from_dt < {{ night.date }}
        union all
        select {{ each('#', key + values) }}, sent_dt, case when is_same then old_from_dt else {{ night.date }} end, {{ end_of_time() }}
        from compared
        where not is_same or sent_dt <> old_sent_dt
    {% endif %}
{% endmacro %}

{% macro open_ranges(fact) -%}
    (select * from {{ fact }} as ranges where to_dt = {{ end_of_time() }})
{%- endmacro %}

{# CTEs for the positions that change without being sent: by a reclassification, a new rate, or a FULL file. #}
{% macro carried_positions(subject, staged, stored_fact, key, labels) %}
    {% set file, night, full = declared(subject), tonight(), file_mode(subject) == 'FULL' %}
    {% set items, locations, malformed = ref('w_product_d'), ref('w_int_org_d'), source('loader', 'malformed') %}
    {% set ended = " where current_flg = 'N' and to_batch_id >= " ~ night.previous_batch_id %}
    {% set item_moved = 'prod_wid in (select row_wid from ' ~ items ~ ended ~ ')' %}
    {% set location_moved = 'org_wid in (select row_wid from ' ~ locations ~ ended ~ ')' %}

    reclassified as (
        select * from {{ open_ranges(stored_fact) }} as ranges where {{ item_moved }}
        union all
        select * from {{ open_ranges(stored_fact) }} as ranges where {{ location_moved }} and not {{ item_moved }}
    ),

    touched as (
        select * from reclassified
        union all
        select * from {{ open_ranges(stored_fact) }} as ranges
        where not {{ item_moved }} and not {{ location_moved }}
        {% if not full %}
            and doc_curr_code in (
                select from_curcy_cd from {{ ref('w_exch_rate_g') }}
                where batch_id = {{ night.batch_id }} or start_dt between {{ night.first_new_date }} and {{ night.date }}
            )
        {% endif %}
    ),

    placed as (
        select
            touched.*,
            item_now.row_wid as new_prod_wid,
            location_now.row_wid as new_org_wid,
            {% if full %}
                {# A row that was sent but could not be read, or is held, is no fall to zero. #}
                case when named.day_dt >= touched.sent_dt
                    and not exists (
                        select 1 from {{ malformed }} as unread
                        where unread.interface = '{{ file.interface }}'
                            and coalesce(unread.item, item_now.item) = item_now.item
                            and coalesce(unread.org_num, location_now.org_num) = location_now.org_num
                    )
                    and not exists (
                        select 1 from {{ staged }} as staged
                        where staged.item = item_now.item and staged.org_num = location_now.org_num
                        {% for name in key[2:] %}and staged.{{ name }} = touched.{{ name }} {% endfor %}
                    )
                    then named.day_dt
                end
            {% else %}
                cast(null as date)
            {% endif %} as emptied_dt
        from touched
        inner join {{ items }} as item_then on touched.prod_wid = item_then.row_wid
        inner join {{ items }} as item_now on item_then.scd1_wid = item_now.scd1_wid and item_now.current_flg = 'Y'
        inner join {{ locations }} as location_then on touched.org_wid = location_then.row_wid
        inner join {{ locations }} as location_now on location_then.scd1_wid = location_now.scd1_wid and location_now.current_flg = 'Y'
        {% if full %}left join {{ named_locations(staged) }} as named on location_now.org_num = named.org_num{% endif %}
    ),

    carried as (
        select
            new_prod_wid as prod_wid,
            new_org_wid as org_wid,
            {{ each('placed.#', key[2:] + labels) }},
            {{ each('case when emptied_dt is null then # else 0 end as #', file.local_measures) }},
            {# With no rate in force tonight, a position keeps the value that its last rate gave it. #}
            {% for name in file.amounts %}
                case when emptied_dt is not null then 0 when rates.rate is null then {{ name }} else {{ converted(name ~ '_lcl') }} end as {{ name }},
            {% endfor %}
            coalesce(emptied_dt, sent_dt) as sent_dt
        from placed
        left join {{ ref('daily_rates') }} as rates on placed.doc_curr_code = rates.currency and rates.day_dt = {{ night.date }}
    )
{% endmacro %}

{# Tonight's change in a position fact: the ranges that it closed (sign -1) and those that it opened (sign 1). #}
{% macro closed_and_opened(fact) -%}
    {%- set night = tonight() -%}
    (
        select *, -1 as sign from {{ tonights(fact) }} as ranges where to_dt = {{ night.yesterday }}
        union all
        select *, 1 as sign from {{ tonights(fact) }} as ranges where from_dt = {{ night.date }}
    )
{%- endmacro %}

{# What a table of today's positions has yet to take in: tonight's change, or every open range if it is being rebuilt. #}
{% macro unapplied_positions(fact) -%}
    {%- if rebuilding() -%}
        (select *, 1 as sign from {{ open_ranges(fact) }} as ranges)
    {%- elif backfill_span() -%}
        (select *, 1 as sign from {{ fact }} where false)
    {%- else -%}
        {{ closed_and_opened(fact) }}
    {%- endif -%}
{%- endmacro %}
