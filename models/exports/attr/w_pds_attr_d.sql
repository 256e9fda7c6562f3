-- The values that each attribute can have, all of them.
select {{ declared('attr').columns | join(', ') }}
from {{ ref('w_rtl_attr_d') }}
