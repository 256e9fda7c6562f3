"""The made-up chain's items, stores and calendar."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

Row = dict[str, object]
DEPARTMENTS: dict[tuple[str, str, str], dict[str, dict[str, tuple[str, ...]]]] = {
    ("10", "Pantry", "Food"): {
        "Coffee and tea": {"Coffee": ("House blend", "Espresso beans", "Decaf"), "Tea": ("Earl Grey", "Sencha")},
        "Baking": {"Flour": ("Bread flour", "Rye flour"), "Sweeteners": ("Cane sugar", "Clover honey")},
    },
    ("20", "Drinks", "Food"): {
        "Chilled": {"Juice": ("Orange juice", "Apple juice"), "Cold brew": ("Cold brew can", "Oat latte can")},
    },
    ("30", "Kitchen", "Home"): {
        "Cookware": {"Pans": ("Skillet", "Saucepan"), "Bakeware": ("Loaf tin", "Pie dish")},
        "Tools": {"Knives": ("Chef's knife", "Paring knife"), "Brewers": ("French press", "Teapot")},
    },
    ("40", "Living", "Home"): {
        "Comfort": {"Candles": ("Cedar candle", "Fig candle"), "Throws": ("Wool throw", "Cotton throw")},
    },
}
STORES = (
    ("101", "Portland Pearl", "Oregon", "West", "USD"),
    ("102", "Bend Old Mill", "Oregon", "West", "USD"),
    ("111", "Seattle Ballard", "Washington", "West", "USD"),
    ("201", "Boston Back Bay", "New England", "East", "USD"),
    ("202", "Burlington Church St", "New England", "East", "USD"),
    ("301", "Toronto Queen West", "Ontario", "Canada", "CAD"),
)


@dataclass
class Item:
    number: str
    name: str
    path: tuple[tuple[str, str, str], str, str]
    price: Decimal
    weight: float

    @property
    def cost(self) -> Decimal:
        return round(self.price * Decimal("0.55"), 2)

    def row(self) -> Row:
        (department, department_name, division), class_name, subclass = self.path
        return {
            "ITEM": self.number,
            "ITEM_DESC": self.name,
            "ITEM_LEVEL": 1,
            "TRAN_LEVEL": 1,
            "PACK_FLG": "N",
            "LVL4_PRODCAT_UID": code(subclass),
            "LVL4_PRODCAT_DESC": subclass,
            "LVL5_PRODCAT_UID": code(class_name),
            "LVL5_PRODCAT_DESC": class_name,
            "LVL6_PRODCAT_ID": department,
            "LVL6_PRODCAT_DESC": department_name,
            "LVL7_PRODCAT_ID": code(division),
            "LVL7_PRODCAT_DESC": division,
            "LVL8_PRODCAT_ID": code(division),
            "LVL8_PRODCAT_DESC": division,
            "TOP_PRODCAT_ID": "1",
            "TOP_PRODCAT_DESC": "Larkfield",
        }


def code(name: str) -> str:
    return name.upper().replace(" ", "")[:8]


def calendar() -> list[Row]:
    rows: list[Row] = []
    start = date(2024, 2, 4)
    for year in (2024, 2025):
        for period, weeks in enumerate((4, 5, 4) * 4, 1):
            end = start + timedelta(weeks=weeks, days=-1)
            dates = {"MCAL_PERIOD_ST_DT": start, "MCAL_PERIOD_END_DT": end}
            rows.append({"MCAL_YEAR": year, "MCAL_QTR": (period + 2) // 3, "MCAL_PERIOD": period, **dates})
            start = end + timedelta(days=1)
    return rows


def organization() -> list[Row]:
    return [
        {
            "ORG_NUM": number,
            "ORG_DESC": name,
            "CURR_CODE": currency,
            "OPEN_DT": date(2019, 4, 1),
            "ORG_HIER10_NUM": code(district),
            "ORG_HIER10_DESC": district,
            "ORG_HIER11_NUM": code(region),
            "ORG_HIER11_DESC": region,
            "ORG_HIER12_NUM": "NA",
            "ORG_HIER12_DESC": "North America",
            "ORG_HIER13_NUM": "1",
            "ORG_HIER13_DESC": "Larkfield stores",
            "ORG_TOP_NUM": "1",
            "ORG_TOP_DESC": "Larkfield",
        }
        for number, name, district, region, currency in STORES
    ]
