-- A test steers this through the file `steer` in the home: a number is how many rows to count, and text is an error.
-- depends_on: {{ ref('w_rtl_sls_it_lc_wk_a') }}
{% set file = "read_text('" ~ env_var('DAYCLOSE_HOME') | replace("'", "''") ~ "/steer*')" if execute %}
{% set order = (run_query('select content from ' ~ file).columns[0].values() | first if execute) or 1 %}

select {{ 'count(*)' if order | int else "error('" ~ order ~ "')" }} as n
from range({{ order | int or 1 }}) where hash(range) > 5 or range = 0
