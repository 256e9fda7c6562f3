{% snapshot organization_history %}
    -- A new row whenever any ancestor of a location or a node changes, dated by the business date.
    -- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
    {{ config(
        unique_key=['level_name', 'node_id'],
        strategy='check',
        check_cols=[
            'org_hier10_num', 'org_hier11_num', 'org_hier12_num',
            'org_hier13_num', 'org_top_num',
        ],
        updated_at='business_dt',
        pre_hook="{{ rename_nodes('organization') }}",
    ) }}

    with locations as (
        {{ snapshot_input(ref('known_locations'), 'org_num') }}
    ),

    nodes as (
        {{ snapshot_input(ref('known_organization_nodes'), 'parent_id') }}
    ),

    -- The Unassigned branch gets versions only once something hangs on it.
    unassigned as (
        select org_num as node_id
        from locations
        where
            'Unassigned' in (
                org_hier10_num, org_hier11_num, org_hier12_num, org_hier13_num, org_top_num
            )
        union all
        select node_id
        from nodes
        where parent_id = 'Unassigned' and node_id <> 'Unassigned'
    ),

    tree as (
        select
            'MEMBER' as level_name,
            org_num as node_id,
            org_hier10_num,
            org_hier11_num,
            org_hier12_num,
            org_hier13_num,
            org_top_num
        from locations
        union all
        select
            level_name,
            node_id,
            org_hier10_num,
            org_hier11_num,
            org_hier12_num,
            org_hier13_num,
            org_top_num
        from nodes
        where node_id <> 'Unassigned' or exists (select 1 from unassigned)
    )

    select
        *,
        -- A rename keeps here the id that the row was made with.
        cast(null as varchar) as first_node_id,
        {{ tonight().batch_id }} as batch_id,
        cast({{ tonight().date }} as timestamp(6)) as business_dt
    from tree
{% endsnapshot %}
