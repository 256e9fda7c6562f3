-- The exports, which are the models of this folder in rdx, and whether their runs are full or incremental.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
{{ config(incremental_strategy='table') }}

select
    cast(intf_name as varchar) as intf_name,
    cast(load_type as varchar) as load_type,
    cast(nullif(source_table, '') as varchar) as source_table,
    cast(description as varchar) as description
from (
    values
    {% for export in exports() %}
        (
            '{{ export.alias | upper }}',
            '{{ 'incremental' if export.config.meta.incremental else 'full' }}',
            '{{ export.config.meta.source_table | default('') | replace("'", "''") }}',
            '{{ export.config.meta.title | default(export.description) | trim | replace("'", "''") }}'
        ){{ ',' if not loop.last }}
    {% endfor %}
) as exports (intf_name, load_type, source_table, description)
