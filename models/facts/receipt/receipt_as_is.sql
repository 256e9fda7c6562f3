-- Receipts under today's subclass and location version.
{{ config(incremental_strategy='view') }}

{{ under_todays_hierarchy('receipt', ref('receipt_as_was'), ['batch_id', 'day_dt', 'wk_end_dt']) }}
