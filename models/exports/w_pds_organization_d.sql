-- Every active location under today's hierarchy, with each attribute that is declared.
select
    org_num as location,
    org_desc as loc_name,
    org_type_code as loc_type,
    org_hier10_num as district,
    org_hier10_desc as district_name,
    org_hier11_num as region,
    org_hier11_desc as region_name,
    org_hier12_num as area,
    org_hier12_desc as area_name,
    org_hier13_num as chain,
    org_hier13_desc as chain_name,
    org_top_num as company,
    org_top_desc as company_name,
    {{ member_attributes('organization') | reject('in', ['org_desc', 'org_type_code']) | join(', ') }}
from {{ ref('w_int_org_d') }}
where current_flg = 'Y' and delete_flg = 'N' and row_wid <> -1
