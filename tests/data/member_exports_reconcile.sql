-- Tonight's runs of the item and location exports hold one row for each active member.
{{ config(tags=['nightly']) }}

{% set lines %}
    {% for export, dimension in [('w_pds_product_d', 'w_product_d'), ('w_pds_organization_d', 'w_int_org_d')] %}
        select '{{ export }}' as check_name, {{ tonight().date }} as period, count(*) as members
        from {{ ref(export) }} where run_id = {{ tonight().batch_id }}
        union all
        select '{{ export }}', {{ tonight().date }}, -count(distinct scd1_wid)
        from {{ ref(dimension) }} where delete_flg = 'N' and row_wid <> -1
        {{ 'union all' if not loop.last }}
    {% endfor %}
{% endset %}

{{ unbalanced(lines, ['members']) }}
