{# For each subject whose snapshots a history batch brings, the first and last day on which they hold. #}
{% macro backfill_spans(batch) %}
    {% set spans = {} %}
    {% for subject, first, last in run_query(
        'select lower(interface), min(day_dt), max(holds_until) from ' ~ ops('history_days')
        ~ ' where holds_until is not null and batch_id = ' ~ batch.batch_id ~ ' group by 1'
    ) %}
        {% do spans.update({subject: {
            'first_dt': "date '" ~ first ~ "'", 'last_dt': "date '" ~ last ~ "'",
        }}) %}
    {% endfor %}
    {{ return(spans) }}
{% endmacro %}

{# That span for this model's subject, which is its folder or its `meta.restated_with`. It is empty on a night. #}
{% macro backfill_span() %}
    {% for subject, span in tonight().get('backfill_spans', {}).items() %}
        {% if subject in model.fqn[1:-1] or subject == model.config.meta.restated_with %}{{ return(span) }}{% endif %}
    {% endfor %}
    {{ return({}) }}
{% endmacro %}

{% macro in_backfill_span(period) -%}
    {{ period }} >= {{ backfill_span().first_dt }} and least({{ period }}, {{ tonight().date }}) <= {{ backfill_span().last_dt }}
{%- endmacro %}

{# The ranges that overlap the snapshots, or could join up with them. #}
{% macro touches_backfill_span() -%}
    {%- set span = backfill_span() -%}
    {{ 'to_dt >= ' ~ span.first_dt ~ " - interval '1' day and from_dt <= " ~ span.last_dt ~ " + interval '1' day" if span else 'false' }}
{%- endmacro %}

{% macro history_days(subject) -%}
    (select * from {{ ops('history_days') }} where batch_id = {{ tonight().batch_id }} and interface = '{{ subject | upper }}')
{%- endmacro %}
