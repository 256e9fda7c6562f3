-- Tonight's PRODUCT rows with a node at every level. A blank level becomes an Unassigned node under its parent.
{{ config(materialized='ephemeral') }}

with companies as (
    select
        *,
        coalesce(top_prodcat_id, 'Unassigned') as company_node
    from {{ source('stg', 'w_product_dts') }}
),

divisions as (
    select
        *,
        coalesce(lvl8_prodcat_id, {{ unassigned_under('company', 'top_prodcat_id') }}) as division_node
    from companies
),

item_groups as (
    select
        *,
        coalesce(lvl7_prodcat_id, {{ unassigned_under('division', 'lvl8_prodcat_id') }}) as group_node
    from divisions
),

departments as (
    select
        *,
        coalesce(lvl6_prodcat_id, {{ unassigned_under('group', 'lvl7_prodcat_id') }}) as department_node
    from item_groups
),

-- An id that is not unique in the company counts within its parent.
classes as (
    select
        *,
        coalesce(
            lvl5_prodcat_uid,
            department_node || '~' || lvl5_prodcat_id,
            {{ unassigned_under('department', 'lvl6_prodcat_id') }}
        ) as class_node
    from departments
),

subclasses as (
    select
        *,
        coalesce(
            lvl4_prodcat_uid,
            class_node || '~' || lvl4_prodcat_id,
            {{ unassigned_under('class', 'coalesce(lvl5_prodcat_uid, lvl5_prodcat_id)') }}
        ) as subclass_node
    from classes
)

select * from subclasses  -- noqa: AM04
