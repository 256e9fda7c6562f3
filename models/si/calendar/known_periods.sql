-- The calendar as tonight would leave it.
{{ sent_or_stored('calendar', ref('w_mcal_period_ds'), stored('dw', 'w_mcal_period_d')) }}
