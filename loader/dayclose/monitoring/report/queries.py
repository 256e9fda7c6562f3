"""What the report reads from the warehouse. Each query reads a few weeks of a small aggregate."""

from datetime import date, timedelta
from typing import Any

from dayclose.core.sql import Database


def figures(db: Database, today: date, stale: set[str]) -> dict[str, list[dict[str, Any]]]:
    def ago(days: int) -> str:
        return f"date '{today - timedelta(days=days)}'"

    queries = {
        "rejects": f"""
            select interface, state, reason, sum(record_count) as row_count, sum(amount) as amount, currency,
                min(business_dt) as since
            from ops.w_etl_rejected_records
            where state = 'held' or (state in ('duplicate', 'rejected') and business_dt > {ago(7)})
            group by interface, state, reason, currency order by 4 desc, 1""",
        "moves": f"""
            select reclass_dt, level_name, member, from_path, to_path, count(*) over () as total
            from dw.reclassifications where reclass_dt > {ago(7)} order by 1 desc, 2, 3 limit 10""",
        "sales": f"""
            select day_dt, sum(sls_amt - ret_amt) as net_sales from dw.w_rtl_sls_lc_dy_a
            where day_dt > {ago(28)} or day_dt between {ago(364 + 27)} and {ago(364)} group by day_dt""",
        "departments": f"""
            select coalesce(dept_name, dept) as name, sum(as_was_net_sales) as as_was, sum(as_is_net_sales) as as_is
            from rpt.as_was_and_as_is where wk_end_dt > {ago(22)}
            group by dept, dept_name order by 3 desc, 1 limit 12""",
        "stock": f"""
            select day_dt, inv_soh_qty as units,
                case when inv_soh_cost_amt <> 0 or inv_soh_qty = 0 then inv_soh_cost_amt end as cost,
                case when inv_soh_rtl_amt <> 0 or inv_soh_qty = 0 then inv_soh_rtl_amt end as retail
            from ops.inventory_totals where day_dt > {ago(28)} order by day_dt""",
    }
    reads = {"sales": "w_rtl_sls_lc_dy_a", "departments": "as_was_and_as_is"}
    return {name: [] if reads.get(name) in stale else db.records(query) for name, query in queries.items()}
