{#
    A daily aggregate's rows under the days for which they count: as this year's (`ty`), as last year's at 364 days
    (`ly`), and as last year's by fiscal week number (`lyf`). Last year stops at the business date too.
#}
{% macro with_last_year(daily) -%}
    (
        {% for year, column in {'ty': 'day_dt', 'ly': 'ly_day_dt', 'lyf': 'ly_fiscal_day_dt'}.items() %}
            select '{{ year }}' as year, days.day_dt as report_dt, days.wk_end_dt, days.ly_day_dt, daily.*
            from {{ ref('w_mcal_day_d') }} as days
            inner join {{ ref('w_rtl_curr_mcal_g') }} as today on days.day_dt <= today.business_dt
            inner join {{ daily }} as daily on days.{{ column }} = daily.day_dt
            {{ 'union all' if not loop.last }}
        {% endfor %}
    )
{%- endmacro %}

{# Each measure three times: as it is, as `ly_...` and as `ly_fiscal_...`. #}
{% macro by_year(measures) -%}
    {% for year, prefix in {'ty': '', 'ly': 'ly_', 'lyf': 'ly_fiscal_'}.items() %}
        {% for name, value in measures.items() -%}
            sum(case when year = '{{ year }}' then {{ value }} else 0 end) as {{ prefix }}{{ name }}{{ ', ' if not loop.last }}
        {%- endfor %}{{ ',' if not loop.last }}
    {% endfor %}
{%- endmacro %}

{% macro trading_measures() %}
    {{ return({'net_units': 'sls_qty - ret_qty', 'net_sales': 'sls_amt - ret_amt', 'margin': 'sls_profit_amt - ret_profit_amt'}) }}
{% endmacro %}

{% macro sum_years(names) -%}
    {{ each('sum(#) as #, sum(ly_#) as ly_#, sum(ly_fiscal_#) as ly_fiscal_#', names) }}
{%- endmacro %}
