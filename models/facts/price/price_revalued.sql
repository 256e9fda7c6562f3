-- Tonight's price ranges when a rate is corrected or late, with the earlier ones that it values again.
{{ config(database='stage', schema='si', full_refresh=false) }}

{{ position_revalued('price', stored('dw', 'price_open'), stored('dw', 'price_closed')) }}
