-- One row for each record that was ever set aside, in its latest state. It reads each fact's `_screened` model.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
{{ config(incremental_strategy='upsert', unique_key='reject_id') }}

{% set unknown_location = 'case when locations.org_num is null then screened.org_num else other_org_num end' %}

with screened as (
    {% for subject, relation in screened_facts().items() %}
        {{ as_rejects(subject, relation) }}
        union all
    {% endfor %}
    select
        cast(null as varchar) as reject_id,
        interface,
        'rejected' as state,
        'malformed' as reason,
        detail,
        file_name as file,
        cast(null as bigint) as row_no,
        line,
        {{ tonight().date }} as business_dt,
        item,
        org_num,
        cast(null as date) as day_dt,
        cast(null as varchar) as other_org_num,
        cast(null as decimal(18, 4)) as quantity,
        cast(null as decimal(18, 4)) as amount,
        cast(null as varchar) as doc_curr_code,
        raw_text as record
    from {{ source('loader', 'malformed') }}
),

changes as (
    select
        reject_id,
        state,
        reason
    from screened
    union all
    select
        reject_id,
        'discarded' as state,
        null as reason
    from {{ source('loader', 'decisions') }}
    where action = 'discard'
),

-- History batches share a business date, and may set the same record aside again.
seen_today as (
    select
        interface,
        record,
        count(*) as copies
    from {{ 'screened' if rebuilding() else this }}
    where business_dt = {{ tonight().date }} and {{ 'false' if rebuilding() else 'true' }}
    group by interface, record
),

-- The id comes from the record, so that a replay gives it again and the operator's decisions still apply.
arrivals as (
    select
        screened.*,
        coalesce(screened.doc_curr_code, locations.curr_code) as currency,
        case
            when screened.reason = 'unknown_item' then 'ITEM ' || screened.item || ' looks like ' || like_item.member
            when screened.reason = 'unknown_location'
                then 'Location ' || {{ unknown_location }} || ' looks like ' || like_location.member
        end as resemblance,
        concat_ws(
            '/',
            screened.interface,
            cast(screened.business_dt as varchar),
            screened.record,
            cast(coalesce(seen_today.copies, 0) + row_number() over (
                partition by screened.interface, screened.record order by screened.file, screened.row_no, screened.line
            ) as varchar)
        ) as identity
    from screened
    left join {{ ref('known_locations') }} as locations on screened.org_num = locations.org_num
    left join {{ lookalikes(ref('known_items'), 'item') }} as like_item
        on {{ loose_id('screened.item') }} = like_item.loose_id
    left join {{ lookalikes(ref('known_locations'), 'org_num') }} as like_location
        on {{ loose_id(unknown_location) }} = like_location.loose_id
    left join seen_today on screened.interface = seen_today.interface and screened.record = seen_today.record
    where screened.reject_id is null
)

select
    substr({{ dbt.hash('identity') }}, 1, 16) as reject_id,
    state,
    reason,
    case when state = 'superseded' then business_dt end as resolved_dt,
    interface,
    coalesce(detail, resemblance) as detail,
    file,
    row_no,
    line,
    business_dt,
    item,
    org_num,
    day_dt,
    other_org_num,
    quantity,
    amount,
    currency,
    record
from arrivals
{% if not rebuilding() %}
    union all
    select
        earlier.reject_id,
        changes.state,
        coalesce(changes.reason, earlier.reason) as reason,
        case when changes.state <> 'held' then {{ tonight().date }} end as resolved_dt,
        earlier.interface,
        earlier.detail,
        earlier.file,
        earlier.row_no,
        earlier.line,
        earlier.business_dt,
        earlier.item,
        earlier.org_num,
        earlier.day_dt,
        earlier.other_org_num,
        earlier.quantity,
        earlier.amount,
        earlier.currency,
        earlier.record
    from {{ this }} as earlier
    inner join changes on earlier.reject_id = changes.reject_id
    -- In a replay, a decision can meet a row that has loaded by then.
    where
        earlier.state in ('held', 'duplicate', 'rejected')
        and (changes.state <> earlier.state or changes.reason <> earlier.reason)
{% endif %}
