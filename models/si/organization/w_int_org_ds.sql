-- The split, first half: tonight's locations, each with the id of its parent, and a currency.
{% set attributes, dat = member_attributes('organization'), source('stg', 'w_int_org_ds_dat') %}

select distinct
    org_num,
    {% for name in attributes %}
        {{ 'coalesce(curr_code, ' ~ tonight().currency ~ ') as' if name == 'curr_code' }} {{ name }},
    {% endfor %}
    district_node as parent_id,
    delete_flg
from {{ ref('organization_paths') }}
union all
-- A DAT file comes already split.
select distinct
    org_num,
    {{ columns_or_null(dat if is_staged(dat), attributes, declared('organization').types) }},
    coalesce(org_hier10_num, 'Unassigned') as parent_id,
    delete_flg
from {{ dat }}
