-- Every location as tonight would leave it. One that a full file lacks is flagged as deleted, and keeps its parent.
{% set attributes = member_attributes('organization') %}
{% set defaults = {'org_type_code': "'S'", 'curr_code': 'coalesce(curr_code, ' ~ tonight().currency ~ ')'}
    if has_no_master('org_num') else {'org_desc': "'Unassigned'", 'curr_code': 'curr_code'} %}

-- Two different rows for a key refuse the night. Taking one lets the other checks go on.
with ranked as (
    select
        *,
        row_number() over (partition by org_num order by parent_id) as choice
    from {{ ref('w_int_org_ds') }}
),

sent as (
    select * from ranked
    where choice = 1
),

versions as (
    {{ current_versions(
        'organization',
        stored('dw', 'w_int_org_d'),
        ['org_num', 'org_hier10_num', 'delete_flg', 'placeholder_flg', 'flag_batch_id'] + attributes,
    ) }}
),

previous as (
    select
        *,
        {{ renamed('organization', "'DISTRICT'", 'org_hier10_num') }} as parent_id
    from versions
),

merged as (
    select
        coalesce(sent.org_num, previous.org_num) as org_num,
        {% for name in attributes %}
            {{ latest_value('organization', name) }} as {{ name }},
        {% endfor %}
        {{ latest_value('organization', 'parent_id', level_columns('organization', ['id', 'local_id'])) }} as parent_id,
        case
            when sent.org_num is not null then sent.delete_flg
            when previous.placeholder_flg = 'N' and {{ is_deleted_if_missing('organization', 'org_num') }} then 'Y'
            else previous.delete_flg
        end as delete_flg,
        case when sent.org_num is null then previous.placeholder_flg else 'N' end as placeholder_flg,
        previous.delete_flg as previous_delete_flg,
        coalesce(previous.flag_batch_id, 0) as flag_batch_id
    from sent
    full outer join previous on sent.org_num = previous.org_num
),

-- A placeholder's currency is never a guess: where locations differ in theirs, its rows wait for one.
shared_currency as (
    select min(curr_code) as curr_code
    from merged
    having count(distinct curr_code) = 1
),

admitted as (
    select
        org_num,
        coalesce(max(currency), (select shared_currency.curr_code from shared_currency)) as curr_code
    from ({{ placeholders('org_num') }}) as placeholders
    where org_num not in (select merged.org_num from merged) and {{ may_be_admitted('org_num') }}
    group by org_num
),

locations as (
    select * from merged
    union all
    select
        org_num,
        {% for name in attributes %}
            {{ defaults.get(name, 'null') }} as {{ name }},
        {% endfor %}
        'Unassigned' as parent_id,
        'N' as delete_flg,
        'Y' as placeholder_flg,
        null as previous_delete_flg,
        0 as flag_batch_id
    from admitted
)

select
    locations.org_num,
    {{ each('locations.#', attributes) }},
    locations.delete_flg,
    locations.placeholder_flg,
    case
        when locations.delete_flg <> coalesce(locations.previous_delete_flg, 'N') then {{ tonight().batch_id }}
        else locations.flag_batch_id
    end as flag_batch_id,
    coalesce(parents.org_hier10_num, 'Unassigned') as org_hier10_num,
    coalesce(parents.org_hier11_num, 'Unassigned') as org_hier11_num,
    coalesce(parents.org_hier12_num, 'Unassigned') as org_hier12_num,
    coalesce(parents.org_hier13_num, 'Unassigned') as org_hier13_num,
    coalesce(parents.org_top_num, 'Unassigned') as org_top_num
from locations
left join {{ ref('known_organization_nodes') }} as parents
    on locations.parent_id = parents.node_id and parents.level_name = 'DISTRICT'
