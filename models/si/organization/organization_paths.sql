-- Tonight's ORGANIZATION rows with a node at every level. A blank level becomes an Unassigned node under its parent.
{{ config(materialized='ephemeral') }}

with companies as (
    select
        *,
        coalesce(org_top_num, 'Unassigned') as company_node
    from {{ source('stg', 'w_int_org_dts') }}
),

chains as (
    select
        *,
        coalesce(org_hier13_num, {{ unassigned_under('company', 'org_top_num') }}) as chain_node
    from companies
),

areas as (
    select
        *,
        coalesce(org_hier12_num, {{ unassigned_under('chain', 'org_hier13_num') }}) as area_node
    from chains
),

regions as (
    select
        *,
        coalesce(org_hier11_num, {{ unassigned_under('area', 'org_hier12_num') }}) as region_node
    from areas
),

districts as (
    select
        *,
        coalesce(org_hier10_num, {{ unassigned_under('region', 'org_hier11_num') }}) as district_node
    from regions
)

select * from districts  -- noqa: AM04
