-- The values that each attribute can have, all of them.
select {{ each('#', declared('attr').columns) }}
from {{ ref('w_rtl_attr_d') }}
