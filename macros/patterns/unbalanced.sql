{# Sums `lines` (check_name, period, signed columns) and keeps the groups that do not come to zero. #}
{% macro unbalanced(lines, columns) %}
    select check_name, period, {{ each('sum(#) as #', columns) }}
    from ({{ lines }}) as lines
    group by check_name, period
    having {{ each('coalesce(sum(#), 0) <> 0', columns, ' or ') }}
{% endmacro %}
