{#
    The trading of a daily sales aggregate, under the days for which it counts: as this year's, as last year's at
    364 days (`ly_`), and as last year's by fiscal week number (`ly_fiscal_`). Last year stops at the business date too.
#}
{% macro with_last_year(daily, keys, has_baskets=false) -%}
    (
        {% for year in ['', 'ly_', 'ly_fiscal_'] %}
            select '{{ year }}' as year, calendar.day_dt as report_dt, calendar.wk_end_dt, daily.*
            from {{ ref('w_mcal_day_d') }} as calendar
            inner join {{ ref('w_rtl_curr_mcal_g') }} as today on calendar.day_dt <= today.business_dt
            inner join (
                select
                    {{ keys }}, day_dt, sls_qty - ret_qty as net_units, sls_amt - ret_amt as net_sales,
                    sls_profit_amt - ret_profit_amt as margin, 0 as lines_without_cost,
                    {{ 'basket_count' if has_baskets else 0 }} as baskets, {{ 'unnumbered_line_qty' if has_baskets else 0 }} as lines_without_basket
                from {{ daily }}
                union all
                select {{ keys }}, day_dt, 0, 0, cast(margin as decimal(18, 4)), lines_without_cost, 0, 0
                from {{ ref('margin_from_cost') }}
            ) as daily on calendar.{{ year }}day_dt = daily.day_dt
            {{ 'union all' if not loop.last }}
        {% endfor %}
    )
{%- endmacro %}

{#
    A day's sum of each measure, for each of those years. It is null if ops.days_covered, as `days`, says that the day
    is before history. Margin is null too if a line has neither a profit nor a cost, and baskets if one has no number.
#}
{% macro by_year(names) -%}
    {% for year in ['', 'ly_', 'ly_fiscal_'] %}
        {% set own = "sum(case when year = '" ~ year ~ "' then # else 0 end)" %}
        {% for name in names -%}
            case
                when bool_or(days.{{ year }}has_sales)
                {% if name == 'margin' -%}
                    and {{ each(own, ['lines_without_cost']) }} = 0 and (bool_or(days.{{ year }}has_margin) or {{ each(own, [name]) }} <> 0)
                {%- elif name == 'baskets' -%}
                    and {{ each(own, ['lines_without_basket']) }} = 0
                {%- endif %}
                then {{ each(own, [name]) }}
            end as {{ year }}{{ name }}{{ ', ' if not loop.last }}
        {%- endfor %}{{ ',' if not loop.last }}
    {% endfor %}
{%- endmacro %}

{# A week's sums of the daily ones. A part of last year's week, or of a margin, is not the whole, and gives null. #}
{% macro sum_years(names, years=['', 'ly_', 'ly_fiscal_']) -%}
    {% for name in names %}
        {% for year in years -%}
            case
                when {{ 'bool_and(days.' ~ year ~ 'has_week)' if year else 'true' }}
                {{ 'and count(' ~ year ~ name ~ ') = count(' ~ year ~ 'net_sales)' if name in ('margin', 'baskets') }}
                then sum({{ year }}{{ name }})
            end as {{ year }}{{ name }}{{ ', ' if not loop.last }}
        {%- endfor %}{{ ',' if not loop.last }}
    {% endfor %}
{%- endmacro %}

{# Whether a location has closed, or been dropped from the master, by the end of this day. #}
{% macro has_gone(locations, day) -%}
    coalesce({{ locations }}.close_dt <= {{ day }} or {{ locations }}.delete_dt <= {{ day }}, false)
{%- endmacro %}
