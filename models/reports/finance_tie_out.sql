-- What each night posted for each location, in each currency of sale and in the primary one.
{% set amounts = ['sls_amt', 'sls_tax_amt', 'ret_amt', 'ret_tax_amt'] %}

with posted as (
    select
        sales.posted_dt,
        days.wk_end_dt,
        sales.org_wid,
        sales.doc_curr_code,
        {{ each('sum(#_lcl) as #_lcl, sum(#) as #', amounts) }}
    from {{ ref('w_rtl_sls_trx_it_lc_dy_f') }} as sales
    inner join {{ ref('w_mcal_day_d') }} as days on sales.posted_dt = days.day_dt
    group by sales.posted_dt, days.wk_end_dt, sales.org_wid, sales.doc_curr_code
)

select
    posted.posted_dt,
    posted.wk_end_dt,
    locations.org_num as location,
    locations.org_desc as loc_name,
    posted.doc_curr_code,
    {{ each('sum(#_lcl) as #_lcl, sum(#) as #', amounts) }}
from posted
inner join {{ ref('w_int_org_d') }} as locations on posted.org_wid = locations.row_wid
group by posted.posted_dt, posted.wk_end_dt, locations.org_num, locations.org_desc, posted.doc_curr_code
