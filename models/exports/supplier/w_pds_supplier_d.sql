-- Suppliers, all of them.
select {{ declared('supplier').columns | join(', ') }}
from {{ ref('w_supplier_d') }}
