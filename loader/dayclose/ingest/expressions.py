"""SQL expressions over one row of a file, read with DuckDB's own parser.

A file's values are text, so each use of a column is typed by what is done with it: `Gross - VAT` reads two numbers,
and `Store || Till` two texts.
"""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import duckdb

from dayclose.core.errors import Refusal

Node = dict[str, Any]
# Gives the SQL name of a file's column, as a kind of value, and with an empty one as null or else as zero or ''.
Reader = Callable[[str, str, bool], str]

CLASSES = {"BETWEEN", "CASE", "CAST", "COLUMN_REF", "COMPARISON", "CONJUNCTION", "CONSTANT", "FUNCTION", "OPERATOR"}
MACROS = {"date_add", "fdiv", "fmod", "if", "ifnull", "nullif", "round_even", "split_part"}
# What each function reads, and what it gives. The others read text.
ARITHMETIC = {"+", "-", "*", "/", "//", "%", "abs", "ceil", "ceiling", "floor", "round", "round_even", "sign", "trunc"}
DATE_PARTS = {"year", "quarter", "month", "week", "day", "dayofweek", "isodow", "hour", "minute", "date_part"}
READS = (
    dict.fromkeys([*ARITHMETIC, "to_timestamp"], "number")
    | dict.fromkeys([*DATE_PARTS, "date_add", "date_diff", "date_trunc", "last_day", "strftime"], "moment")
    | dict.fromkeys(["epoch_ms", "make_date", "to_days", "to_hours", "to_minutes", "to_weeks"], "whole")
)
GIVES = dict.fromkeys([*ARITHMETIC, *DATE_PARTS, "length"], "number") | dict.fromkeys(["make_date", "strptime"], "date")
# These give one of their arguments. Those of the second list are asked what is empty.
CHOOSES = {"coalesce", "greatest", "ifnull", "least", "nullif", "OPERATOR_COALESCE"}
SEES_NULL = {"coalesce", "concat_ws", "ifnull", "OPERATOR_COALESCE", "OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL"}


def ask(query: str, *values: str) -> list[Any]:
    with duckdb.connect() as db:
        return [value for (value,) in db.execute(query, values).fetchall()]


@cache
def serialized(text: str) -> str:
    return str(ask("select json_serialize_sql(?)", f"select {text}\n")[0])


@cache
def row_functions() -> set[str]:
    """Those that always give the same for the same arguments, and so read nothing else."""
    names = ask(
        "select function_name from duckdb_functions() where function_type = 'scalar' and stability = 'CONSISTENT'"
    )
    return {name for name in names if "serialize" not in name and name != "version"} | MACROS


def parse(text: str) -> tuple[Node, Node] | None:
    """The statement `select text` and its expression, if it is one expression and nothing more."""
    tree, bare = json.loads(serialized(text)), json.loads(serialized("1"))["statements"][0]["node"]
    if tree["error"] or len(tree["statements"]) != 1:
        return None
    node = tree["statements"][0]["node"]
    is_bare = node | {"select_list": []} == bare | {"select_list": []} and len(node["select_list"]) == 1
    return (tree, node["select_list"][0]) if is_bare and not node["select_list"][0]["alias"] else None


def children(value: Any) -> Iterator[Node]:
    for part in value.values() if isinstance(value, dict) else value if isinstance(value, list) else []:
        if not (isinstance(part, dict) and "class" in part):
            yield from children(part)
        elif part["class"] != "TYPE":
            yield part


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from walk(child)


def names_in(text: str) -> list[str]:
    parsed = parse(text) if text else None
    return [".".join(node["column_names"]) for node in walk(parsed[1]) if "column_names" in node] if parsed else []


def operation(node: Node) -> str:
    return str(node.get("function_name", "").lower() or node["type"])


def kind_of(node: Node) -> str | None:
    """What an expression gives, where that shows without knowing its columns."""
    if node["class"] == "CAST":
        if (type := node["type_expr"]["type_name"].upper()).startswith("BOOL"):
            return "truth"
        return (
            "date" if type.startswith(("DATE", "TIMESTAMP")) else "text" if re.search("CHAR|TEXT", type) else "number"
        )
    if node["class"] == "CONSTANT":
        kind, text = node["literal"]["kind"], node["literal"].get("text", "")
        spelled = "date" if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else "text"
        return {"INTEGER": "number", "NUMERIC": "number", "BOOLEAN": "truth", "STRING": spelled}.get(kind)
    if operation(node) in ("+", "-") and (kind_of(next(children(node))) == "date" or adds_interval(node)):
        return "date"
    return GIVES.get(operation(node))


def adds_interval(node: Node) -> bool:
    last = [*children(node)][-1]
    return operation(last).startswith("to_") or last.get("type_expr", {}).get("type_name", "").upper() == "INTERVAL"


def kinds_read(node: Node, wanted: str) -> list[str]:
    """The kind of value that each of an expression's parts is to give."""
    name, parts = operation(node), list(children(node))
    if node["class"] == "CASE":  # Conditions and results alternate, and the last is a result.
        return ["truth", wanted] * (len(parts) // 2) + [wanted]
    if name == "if":
        return ["truth", wanted, wanted]
    if node["class"] == "CONJUNCTION" or name == "OPERATOR_NOT":
        return ["truth"] * len(parts)
    if node["class"] in ("COMPARISON", "BETWEEN") or name in ("COMPARE_IN", "COMPARE_NOT_IN"):
        is_ordered = re.search("LESS|GREATER|BETWEEN", name)
        if all(part["class"] == "COLUMN_REF" for part in parts):
            raise Refusal("Say what two columns are compared as, such as a::decimal < b, a::date = b or a::text = b.")
        texts = [part["literal"]["text"] for part in parts if "literal" in part and kind_of(part) == "text"]
        if is_ordered and (spelled := [text for text in texts if re.fullmatch(r"[-\d.,/: ]+|\d+.\w{3}.\d+", text)]):
            raise Refusal(
                f"'{spelled[0]}' would be compared as a text. Write a number without quotes, a date as '2024-01-26', "
                "and a time as timestamp '2024-01-26 18:00'."
            )
        return [next(filter(None, map(kind_of, parts)), "number" if is_ordered else "text")] * len(parts)
    if name in ("+", "-") and len(parts) == 2 and (wanted in ("date", "moment") or kind_of(node) == "date"):
        return ["moment" if adds_interval(node) else "date", "whole"]
    if name in CHOOSES:
        return [wanted if wanted != "text" else next((k for k in map(kind_of, parts) if k == "number"), wanted)] * len(
            parts
        )
    if node["class"] == "CAST":
        kind = kind_of(node)
        return ["moment" if kind == "date" else kind or "text"]
    return [READS.get(name, "text")] * len(parts)


def rewrite(node: Node, wanted: str, sees_null: bool, read: Reader) -> None:
    name = operation(node)
    if node["class"] not in CLASSES or len(node.get("qualified_name", {}).get("path", [])) > 1:
        raise Refusal(f"An expression can read only its own row, so it cannot have a {node['class'].lower()}.")
    if node["class"] == "FUNCTION" and not node["is_operator"] and name not in row_functions():
        raise Refusal(f"{name}() is no function of one row's values, and an expression can read only its own row.")
    if node["class"] == "COLUMN_REF":
        node["column_names"] = [read(".".join(node["column_names"]), wanted, sees_null)]
    for part, kind in zip(children(node), kinds_read(node, wanted), strict=False):
        rewrite(part, kind, name in SEES_NULL, read)


def compiled(text: str, wanted: str, read: Reader) -> str | None:
    """The expression over the names that `read` gives, or None if the text is not an expression."""
    if not (parsed := parse(text)):
        return None
    rewrite(parsed[1], wanted, False, read)
    return "(" + str(ask("select json_deserialize_sql(?)", json.dumps(parsed[0]))[0]).removeprefix("SELECT ") + ")"
