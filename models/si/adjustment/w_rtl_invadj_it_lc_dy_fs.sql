-- Tonight's stock adjustments.
{{ config(incremental_strategy='view') }}

{{ stage_fact('adjustment', source('stg', 'w_rtl_invadj_it_lc_dy_fts')) }}
