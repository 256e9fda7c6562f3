-- One row per version of each location. Its ancestors belong to the version; everything else is as last sent.
select
    versions.row_wid,
    min(versions.row_wid) over (partition by versions.node_id) as scd1_wid,
    versions.node_id as org_num,
    {% for name in member_attributes('organization') %}
        {% if name == 'org_desc' %}
            coalesce(latest.org_desc, versions.node_id, 'Not Known Yet') as org_desc,
        {% else %}
            latest.{{ name }},
        {% endif %}
    {% endfor %}
    parents.org_hier10_num,
    parents.org_hier10_desc,
    parents.org_hier11_num,
    parents.org_hier11_desc,
    parents.org_hier12_num,
    parents.org_hier12_desc,
    parents.org_hier13_num,
    parents.org_hier13_desc,
    parents.org_top_num,
    parents.org_top_desc,
    coalesce(parents.district_wid, -1) as district_wid,
    coalesce(parents.region_wid, -1) as region_wid,
    coalesce(parents.area_wid, -1) as area_wid,
    coalesce(parents.chain_wid, -1) as chain_wid,
    coalesce(parents.company_wid, -1) as company_wid,
    versions.effective_from_dt,
    versions.effective_to_dt,
    versions.current_flg,
    coalesce(latest.delete_flg, 'N') as delete_flg,
    coalesce(latest.placeholder_flg, 'N') as placeholder_flg,
    versions.from_batch_id,
    versions.to_batch_id,
    coalesce(latest.flag_batch_id, 0) as flag_batch_id,
    case when latest.delete_flg = 'Y' then deleted.business_dt end as delete_dt
from {{ ref('organization_versions') }} as versions
left join {{ ref('known_locations') }} as latest on versions.node_id = latest.org_num
left join {{ source('ops', 'batches') }} as deleted on latest.flag_batch_id = deleted.batch_id
left join {{ ref('w_int_org_dh') }} as parents
    on
        parents.level_name = 'DISTRICT' and versions.org_hier10_num = parents.node_id
        and versions.from_batch_id between parents.from_batch_id and parents.to_batch_id
where versions.is_location
order by versions.row_wid
