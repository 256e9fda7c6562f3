{# Tonight's checks. Each reads no more than the periods that the night touched, and returns what does not reconcile. #}

{#
    Each aggregate in the subject's folder equals the control totals, in every day or week that tonight changed and
    every measure that it has. Plain dbt may come here before it has built them all, so `dayclose publish` checks again.
#}
{% test aggregates_reconcile(model, subject, renamed=none) %}
    {{ config(tags=['nightly'], meta={'runs_after': 'aggregates/' ~ subject}) }}
    {% set file, night = declared(subject), tonight() %}
    {% set is_position = file.kind == 'positions' %}
    {% set changed = 'batch_id = ' ~ night.batch_id ~ (' or day_dt = ' ~ night.previous_date if is_position else '') %}
    {% set lines %}
        select '' as check_name, day_dt as period, {{ measures(subject) }} from {{ model }} where false
        {% for aggregate, columns in aggregates_to_reconcile(subject) %}
            {% set period = period_of(aggregate.config.unique_key) %}
            {% set touched = period ~ ' in (select ' ~ period ~ ' from ' ~ model ~ ' where ' ~ changed ~ ')' if period else 'true' %}
            {% set sums, totals = [], [] %}
            {% for measure in file.measures %}
                {% set column = measure.replace(*renamed) if renamed else measure %}
                {% do sums.append('sum(' ~ column ~ ')' if column in columns else '0') %}
                {% do totals.append('-' ~ measure if column in columns else '0') %}
            {% endfor %}
            {# Positions do not add up over time, so without a day or a week there is nothing to compare. #}
            {% if (period or not is_position) and sums | reject('eq', '0') | list %}
                union all
                select '{{ aggregate.alias }}', {{ period or night.date }}, {{ sums | join(', ') }}
                from {{ aggregate.relation_name }}
                where {{ touched }}
                {{ 'group by ' ~ period if period }}
                union all
                select '{{ aggregate.alias }}', {{ period or night.date }}, {{ totals | join(', ') }}
                from {{ model }}
                where {{ touched }}{{ ' and day_dt in (wk_end_dt, ' ~ night.date ~ ')' if is_position and period == 'wk_end_dt' }}
            {% endif %}
        {% endfor %}
    {% endset %}
    {{ unbalanced(lines, file.measures) }}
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
        select 'stage to fact', {{ night.date }}, 1, {{ numbers | join(', ') }} from {{ screened }} where state = 'loaded'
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
                select * from {{ model }} where to_dt = {{ end_of_time() }} and batch_id = {{ night.batch_id }}
                union all
                select * from {{ model }}
                where to_dt = {{ end_of_time() }} and batch_id < {{ night.batch_id }} and sent_dt in (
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
