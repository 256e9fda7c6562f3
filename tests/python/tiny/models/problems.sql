-- Only the rules that the loader checks.
{{ config(database='stage', schema='si') }}

select findings.*, level, description, remedy, level not in ('warning', 'note') as refuses
from {{ source('loader', 'findings') }} as findings
inner join {{ ref('validation_rules') }} using (rule_id)
