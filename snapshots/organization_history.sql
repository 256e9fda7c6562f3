{% snapshot organization_history %}
    -- A new row whenever any ancestor of a member or node changes, dated by the business date.
    -- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
    {{ config(
        unique_key=['level_name', 'node_id'],
        strategy='check',
        check_cols=['org_hier10_num', 'org_hier11_num', 'org_hier12_num', 'org_hier13_num', 'org_top_num'],
        updated_at='business_dt',
    ) }}

    {{ ancestry('organization', ref('known_locations'), ref('known_organization_nodes')) }}
{% endsnapshot %}
