-- Tonight's cost ranges when a rate is corrected or late, with the earlier ones that it values again.
{{ config(database='stage', schema='si', full_refresh=false) }}

{{ position_revalued('cost', stored('dw', 'cost_open'), stored('dw', 'cost_closed')) }}
