"""Which dbt nodes a batch runs. A plain `dbt build` runs more, and ends with the same tables."""

from dayclose.core.errors import Refusal
from dayclose.dbt.internals import Node

Nodes = dict[str, Node]
# The same as the selector `night`, which cannot be combined with --exclude.
NIGHT = ("resource_type:seed", "resource_type:snapshot", "resource_type:model", "tag:nightly")


def derived_tables(nodes: Nodes) -> list[Node]:
    """The tables that take each night's changes, and can be built again from the base facts."""
    incremental = (node for node in nodes.values() if node.strategy not in (None, "view", "table"))
    return [node for node in incremental if node.is_nightly and node.can_be_rebuilt]


def with_descendants(nodes: Nodes, ids: set[str]) -> set[str]:
    children = {id for id, node in nodes.items() if node.parents & ids} - ids
    return with_descendants(nodes, ids | children) if children else ids


def stale_tables(nodes: Nodes, skips: dict[str, str]) -> dict[str, str]:
    """The tables that the operator skips and those that read them, each with the reason."""
    skippable = {
        node.alias: id
        for id, node in nodes.items()
        if node.is_nightly and node.folders[:1] in (["aggregates"], ["exports"], ["reports"])
        if node.name != "rap_intf_run_status"
    }
    stale: dict[str, str] = {}
    for table, reason in skips.items():
        if (name := table.lower().rpartition(".")[2]) not in skippable:
            raise Refusal(f"{table} cannot be skipped. Only an aggregate, an export or a report can.")
        readers = with_descendants(nodes, {skippable[name]})
        stale = {alias: f"it reads {name}" for alias, id in skippable.items() if id in readers} | stale | {name: reason}
    return stale


def skipped_nodes(nodes: Nodes, tables: set[str]) -> set[str]:
    """The skipped tables, and the tests that would fail on them."""
    ids = {id for id, node in nodes.items() if node.alias in tables}
    tests = (node for node in nodes.values() if node.kind == "test" and "ignores_skipped" not in node.tags)
    return ids | {test.id for test in tests if test.parents & ids}


def idle_nodes(nodes: Nodes, never_received: set[str], seeds: bool) -> set[str]:
    """What has nothing to do once it is built: subjects that were never received, reporting views, and seeds."""
    idle = {id for id, node in nodes.items() if never_received.intersection(node.folders)}
    idle |= {id for id, node in nodes.items() if node.kind == "test" and node.parents & idle}
    idle |= {id for id, node in nodes.items() if node.kind == "seed" and seeds}
    views = {id for id, node in nodes.items() if node.schema == "rpt" and node.strategy == "view"}
    # A user's model that reads a report needs the report in tonight's ledger.
    return idle if any(node.parents & views for id, node in nodes.items() if id not in views) else idle | views
