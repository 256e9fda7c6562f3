{# Tonight's checks. Each reads no more than the periods that the night touched, and returns what does not reconcile. #}

{# Each aggregate equals the control totals, in every day or week that tonight changed. #}
{% test aggregates_reconcile(model, subject, aggregates, renamed=none) %}
    {# The second tag tells the loader that the check still runs when one of the aggregates is skipped. #}
    {{ config(tags=['nightly', 'ignores_skipped']) }}
    {% set positions = declared(subject).kind == 'positions' %}
    {% set lines %}
        {% for aggregate in aggregates if aggregate.identifier not in tonight().skipped %}
            {% set name = aggregate.identifier %}
            {% set period = 'wk_end_dt' if '_wk_' in name else 'day_dt' if '_dy_' in name else none %}
            {% set touched = period ~ ' in (select ' ~ period ~ ' from ' ~ tonights(model) ~ ' as touched)' if period %}
            select '{{ name }}' as check_name, {{ period or tonight().date }} as period,
                {% for measure in declared(subject).measures %}
                    sum({{ measure.replace(*renamed) if renamed else measure }}) as {{ measure }}{{ ',' if not loop.last }}
                {% endfor %}
            from {{ aggregate }}
            {% if period %}where {{ touched }} group by {{ period }}{% endif %}
            union all
            select '{{ name }}', {{ period or 'day_dt' }}, {{ measures(subject, '-#') }}
            from {{ model }}
            where {{ touched or 'day_dt = ' ~ tonight().date }}
            {% if positions and period == 'wk_end_dt' %}and day_dt in (wk_end_dt, {{ tonight().date }}){% endif %}
            {{ 'union all' if not loop.last }}
        {% else %}
            select '' as check_name, day_dt as period, {{ measures(subject) }} from {{ model }} where false
        {% endfor %}
    {% endset %}
    {{ unbalanced(lines, declared(subject).measures) }}
{% endtest %}

{# Every row that the loader read is in the fact or in ops.rejects, and so are its quantities and amounts. #}
{% test accounts_for_the_file(model, subject, staged) %}
    {{ config(tags=['nightly']) }}
    {% set file, night = declared(subject), tonight() %}
    {% set screened, rejects, files = ref(subject ~ '_screened'), ref('rejects'), source('ops', 'files') %}
    {% set items, locations = ref('w_product_d'), ref('w_int_org_d') %}
    {% set numbers, mine = file.local_measures, "interface = '" ~ file.interface ~ "'" %}
    {% set lines %}
        select 'file to stage' as check_name, {{ night.date }} as period, rows_read - rows_malformed as row_count, {{ each('0 as #', numbers) }}
        from {{ tonights(files) }} as files where {{ mine }}
        union all
        select 'file to stage', {{ night.date }}, -count(*), {{ each('0', numbers) }} from {{ file.table }}
        union all
        select 'rejects', {{ night.date }}, count(*), {{ each('0', numbers) }} from {{ screened }} where state = 'held'
        union all
        select 'rejects', {{ night.date }}, -count(*), {{ each('0', numbers) }} from {{ rejects }} where {{ mine }} and state = 'held'
        union all
        select 'stage to fact', {{ night.date }}, count(*), {{ each('sum(#)', numbers) }} from {{ staged }}
        union all
        select 'stage to fact', {{ night.date }}, -1, {{ each('-#', numbers) }} from {{ screened }} where row_id is not null
        union all
        select 'stage to fact', {{ night.date }}, 1, {{ each('#', numbers) }} from {{ screened }} where state = 'loaded'
        union all
        {% if file_mode(subject) == 'SNAPSHOT' %}
            select 'stage to fact', {{ night.date }}, -count(*), {{ each('-sum(#)', numbers) }}
            from {{ tonights(model) }} as ranges
            inner join {{ history_days(subject) }} as days on days.day_dt between ranges.from_dt and ranges.to_dt
        {% elif file.kind == 'positions' %}
            select 'stage to fact', {{ night.date }}, -count(*), {{ each('-sum(ranges.#)', numbers) }}
            from {{ accepted(subject, staged, screened) }} as sent
            inner join {{ items }} as items on sent.item = items.item and items.current_flg = 'Y'
            inner join {{ locations }} as locations on sent.org_num = locations.org_num and locations.current_flg = 'Y'
            {# Only a late row can leave its range as it was. #}
            inner join (
                select * from {{ open_ranges(model) }} as ranges where batch_id = {{ night.batch_id }}
                union all
                select * from {{ open_ranges(model) }} as ranges
                where batch_id < {{ night.batch_id }} and sent_dt in (
                    select day_dt from {{ accepted(subject, staged, screened) }} as late where day_dt < {{ night.date }}
                )
            ) as ranges on items.row_wid = ranges.prod_wid and locations.row_wid = ranges.org_wid
            {% for name in file.key[2:] %}and sent.{{ name }} = ranges.{{ name }} {% endfor %}
        {% else %}
            {% set sums = "sum(case when reversal_flg = 'Y' then 1 else -1 end), " ~ each('-sum(#)', numbers) %}
            select 'stage to fact', {{ night.date }}, {{ sums }} from {{ tonights(model) }} as fact
            {% if file_mode(subject) == 'REPLACE' %}
                union all
                select 'stage to fact', {{ night.date }}, {{ sums }} from {{ replaced_rows(model, staged) }} as fact
            {% endif %}
        {% endif %}
    {% endset %}
    {% if is_staged(screened) %}{{ unbalanced(lines, ['row_count'] + numbers) }}{% else %}select 1 where false{% endif %}
{% endtest %}

{# Tonight's run holds the aggregate's totals for the weeks that it had to send. `sums` pairs their expressions. #}
{% test export_reconciles(model, fact, weekly, sums) %}
    {{ config(tags=['nightly']) }}
    {% set names = [] %}
    {% set lines %}
        select '{{ model.identifier }}' as check_name, eow_date as period
            {% for pair in sums %}{% do names.append('sum_' ~ loop.index) %}, sum({{ pair[0] }}) as sum_{{ loop.index }}{% endfor %}
        from {{ model }}
        where run_id = {{ tonight().batch_id }}
        group by eow_date
        union all
        select '{{ model.identifier }}', wk_end_dt{% for pair in sums %}, -sum({{ pair[1] }}){% endfor %}
        from {{ weeks_to_export(model.identifier, fact, weekly) }} as weeks
        group by wk_end_dt
    {% endset %}
    {{ unbalanced(lines, names) }}
{% endtest %}

{# Today's table has the open ranges' rows. The sums are only checksums: prices and costs do not add up. #}
{% test matches_open_ranges(model, subject, fact) %}
    {{ config(tags=['nightly']) }}
    {% set lines %}
        select '{{ model.identifier }}' as check_name, {{ tonight().date }} as period, count(*) as row_count, {{ measures(subject, 'sum(#) as #') }}
        from {{ model }}
        union all
        select '{{ model.identifier }}', {{ tonight().date }}, -count(*), {{ measures(subject, '-sum(#)') }} from {{ open_ranges(fact) }} as ranges
    {% endset %}
    {{ unbalanced(lines, ['row_count'] + declared(subject).measures) }}
{% endtest %}
