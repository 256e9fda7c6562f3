"""Which interface a file feeds, and from which of its columns."""

import re
from dataclasses import dataclass, field

from dayclose.core.sql import name as quoted
from dayclose.core.sql import text
from dayclose.proposal import vocabulary
from dayclose.proposal.samples import Sample
from dayclose.proposal.settings_file import Section

# From the top down. The department is the top of up to three levels, as the aggregates and views are by department.
LEVELS = ["TOP", "LVL8", "LVL7", "LVL6", "LVL5", "LVL4"]


def operand(column: str) -> str:
    return (
        column
        if re.fullmatch(r"(?i)qty|quantity|units|price|gross|net|vat|tax|amount|[a-z]\w*_\w+", column)
        else quoted(column)
    )


def interface_of(sample: Sample) -> str | None:
    def has(*roles: str) -> bool:
        return any(vocabulary.matching(role, sample.names) for role in roles)

    is_priced = has("net", "gross", "amount") or (has("price") and has("units"))
    if not sample.count or has("purchase") or vocabulary.NOT_SALES.search(sample.title):
        return None
    if not has("item"):
        return "ORGANIZATION" if has("store") and not has("day", "units") and not is_priced else None
    is_named_stock = re.search("stock|inv(?!oice)|soh", sample.title, re.I) and not has("transaction")
    if (has("on_hand") and not (has("day") and has("units") and is_priced)) or (has("units") and is_named_stock):
        return "INVENTORY"
    if has("day") and is_priced:
        return "SALES"
    return "PRODUCT" if describes_items(sample) and not has("day", "store", "units") else None


def describes_items(sample: Sample) -> bool:
    others = [name for name in sample.names if name not in vocabulary.matching("item", sample.names)[:1]]
    return bool(
        vocabulary.matching("item_name", others) or vocabulary.matching("brand", others) or vocabulary.levels(others)
    )


@dataclass
class Chooser:
    sample: Sample
    used: set[str] = field(default_factory=set)
    # For each role that was filled, the other columns that could have had it.
    others: dict[str, list[str]] = field(default_factory=dict)

    def find(self, role: str) -> str | None:
        filled = [name for name, values in self.sample.columns.items() if values and not values[0].endswith("%")]
        found = vocabulary.matching(role, [name for name in filled if name not in self.used])
        found.sort(key=lambda name: role == "day" and not self.sample.is_full(name))
        self.others[role] = found[1:]
        self.used.update(found[:1])
        return next(iter(found), None)

    def take(self, section: Section, **roles: str) -> None:
        for key, role in roles.items():
            section.set(key, self.find(role), self.rivals(role))

    def rivals(self, *roles: str) -> str:
        is_key = roles[0] in ("item", "store")
        others = [name for role in roles for name in self.others[role]]
        others = [name for name in others if not (is_key and vocabulary.matching(f"{roles[0]}_name", [name]))]
        return f"Or {' or '.join(others)}?" if others else ""

    def item(self, section: Section) -> None:
        self.used -= set(vocabulary.matching("item", self.sample.names)[:1])
        self.take(section, ITEM="item")
        names = [
            name for name in vocabulary.matching("item_name", self.sample.names) if name != section.values.get("ITEM")
        ]
        if (id := section.values.get("ITEM")) and names:
            pairs = zip(self.sample.cells[id], self.sample.cells[names[0]], strict=True)
            if any(name and not own and not name.lower().startswith("total") for own, name in pairs):
                section.set("ITEM", f"coalesce({quoted(id)}, {quoted(names[0])})", f"Some rows have no {id}.")

    def location(self, section: Section) -> None:
        self.take(section, ORG_NUM="store")
        if "ORG_NUM" not in section.values:
            section.set("ORG_NUM", "'main'", "No column names a store, so all rows are of one.")

    def sales(self, section: Section) -> None:
        # Name is the order's only where the item has a name of its own.
        names = vocabulary.matching("item_name", self.sample.names)
        hidden = {name for name in names[:1] if name in vocabulary.matching("transaction", names)}
        self.used |= hidden
        self.take(section, SLS_TRX_ID="transaction")
        self.used -= hidden
        self.item(section)
        self.location(section)
        self.take(section, DAY_DT="day", SLS_QTY="units")
        if "SLS_TRX_ID" not in section.values:
            section.notes.append(
                "No column numbers the transactions, so baskets are unknown. SLS_TRX_ID would name it."
            )
        if "SLS_QTY" not in section.values:
            section.set("SLS_QTY", "1", "No column has units, so each row counts as one.")
        self.amount(section)
        self.take(section, SLS_PROFIT_AMT_LCL="profit", CUSTOMER_NUM="customer", REGISTER_ID="register")
        if (currency := self.find("currency")) and self.sample.distinct(currency) > 1:
            section.set("DOC_CURR_CODE", currency, "Other currencies need rates, in EXCH_RATE.csv.")
            is_sparse = not self.sample.is_full(currency)
            section.doubt("DOC_CURR_CODE", "Rows that name none count in their location's. Is that right?" * is_sparse)
        elif currency:
            section.set("DOC_CURR_CODE", currency)
        self.returns(section)
        if status := self.find("status"):
            values = ", ".join(sorted(set(self.sample.columns[status]))[:6])
            section.notes.append(f"Every row counts, whatever its {status} ({values}). A `where` would leave some out.")

    def returns(self, section: Section) -> None:
        """Those that a column or the file's name marks. Negative lines show only once all rows are read."""
        for name in vocabulary.matching("kind", self.sample.names):
            kinds = sorted(set(self.sample.columns[name]))
            if any(re.search("sale|payment|return|refund", kind, re.I) for kind in kinds) and len(kinds) < 8:
                self.used.add(name)
                if marks := ", ".join(text(kind) for kind in kinds if vocabulary.RETURN.search(kind)):
                    split_returns(section, self.sample, f"{quoted(name)} in ({marks})", "abs({})")
                    return section.doubt("RET_QTY", f"{name} is one of {', '.join(kinds)}. The others count as sales.")
        if is_returns(self.sample):
            split_returns(section, self.sample, None, "abs({})")
            section.doubt("RET_QTY", "By the file's name, each row is a return.")
        return None

    def amount(self, section: Section) -> None:
        if (order := section.values.get("SLS_TRX_ID")) and vocabulary.matching("price", self.sample.names):
            roles = ("net", "gross", "amount", "tax", "discount")
            found = [name for role in roles for name in vocabulary.matching(role, self.sample.names)]
            whole = [name for name in found if self.sample.is_one_for_each(name, order)]
            self.used.update(whole)
            section.notes += [f"Not used, as they seem to be the whole order's: {', '.join(whole)}."] * bool(whole)
        net, gross, amount, price = map(self.find, ("net", "gross", "amount", "price"))
        tax, discount, total = self.find("tax"), self.find("discount"), gross or amount
        if net:
            value, doubt = net, ""
        elif gross and tax:
            value, doubt = f"{operand(gross)} - {operand(tax)}", f"Does {gross} include {tax}?"
            doubt += f" Is it after {discount}? If not, take that off too." * bool(discount)
        elif total:
            value, doubt = total, f"Is it without {tax or 'tax'}, and after {discount or 'discounts'}? Sales should be."
        else:
            units = section.values["SLS_QTY"]
            value = f"{operand(units) if units in self.sample.names else units} * {operand(str(price))}"
            value += f" - {operand(discount)}" if discount else ""
            doubt = f"Is {price} for one unit, and without {tax or 'tax'}?"
            doubt += f" Is {discount} an amount for the whole line?" * bool(discount)
        section.set("SLS_AMT_LCL", value, f"{doubt} {self.rivals('net', 'gross', 'amount')}".strip())
        if total and price and not net:
            section.doubt("SLS_AMT_LCL", f"Or the units times {price}?" * (value == total))
        if amount and (net or gross):
            section.doubt("SLS_AMT_LCL", f"Or {amount}?")
        section.set("SLS_TAX_AMT_LCL", tax, self.rivals("tax"))
        section.set("SLS_DISC_AMT_LCL", discount, self.rivals("discount"))

    def inventory(self, section: Section) -> None:
        self.item(section)
        self.location(section)
        self.take(section, DAY_DT="day", INV_SOH_COST_AMT_LCL="stock_cost")
        section.set("INV_SOH_QTY", self.find("on_hand") or self.find("units"), self.rivals("on_hand"))
        if "DAY_DT" not in section.values:
            section.notes.append(
                "No column has a date, so the stock is that of the date in the name, or of the last sale."
            )
        section.set("mode", "full", 'An item that is not listed has none. If only changes are listed, say "delta".')

    def product(self, section: Section) -> None:
        self.item(section)
        self.take(section, ITEM_DESC="item_name", BRAND_NAME="brand")
        free = [name for name in self.sample.names if name not in self.used and self.sample.columns[name]]
        levels = sorted(vocabulary.levels(free), key=lambda level: self.sample.distinct(level[0]))[-len(LEVELS) :]
        for level, columns in zip(LEVELS[-max(len(levels), 3) :], levels, strict=False):
            is_top = columns is levels[0] and len(levels) > 1
            section.set(f"{level}_PRODCAT_ID", columns[0], "The top level, as it has the fewest values." * is_top)
            section.set(f"{level}_PRODCAT_DESC", next(iter(columns[1:]), None))
            self.used.update(columns[:2])

    def organization(self, section: Section) -> None:
        self.used -= set(vocabulary.matching("store", self.sample.names)[:1])
        self.take(section, ORG_NUM="store", ORG_DESC="store_name", ORG_HIER10_NUM="district", ORG_HIER11_NUM="region")
        self.take(section, CURR_CODE="currency")


def is_returns(sample: Sample) -> bool:
    return bool(vocabulary.RETURN.search(sample.title)) and not re.search("sale|order", sample.title, re.I)


def term(sample: Sample, value: str) -> str:
    return operand(value) if value in sample.names else f"({value})"


def split_returns(section: Section, sample: Sample, condition: str | None, positive: str) -> None:
    """The warehouse keeps returns apart, and positive. With no condition, every row is one."""
    for measure in ("QTY", "AMT_LCL", "TAX_AMT_LCL", "PROFIT_AMT_LCL"):
        if value := section.values.get(f"SLS_{measure}"):
            sold = term(sample, value)
            returned = ("abs({})" if measure == "QTY" else positive).format(sold)
            section.set(f"SLS_{measure}", f"if({condition}, 0, {sold})" if condition else "0")
            section.set(f"RET_{measure}", f"if({condition}, {returned}, 0)" if condition else returned)
