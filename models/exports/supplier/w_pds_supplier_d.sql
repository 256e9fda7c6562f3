-- Suppliers, all of them.
select {{ each('#', declared('supplier').columns) }}
from {{ ref('w_supplier_d') }}
