"""Seeded random nights, taken one at a time, equal a rebuild and reconcile with their files."""

import random
from decimal import Decimal

import pytest

from shop import calendar, item, rate, sale, stock, store


@pytest.mark.parametrize(
    "seed", [pytest.param(11, marks=pytest.mark.scenario), pytest.param(12, marks=pytest.mark.slow)]
)
def test_random_nights_equal_a_rebuild(empty, seed):
    pick = random.Random(seed)
    trees = [
        [{f"{level}{n}": f"{up}{n % width}" for n in range(count)} for level, count, up, width in shape]
        for shape in ([("i", 12, "s", 5), ("s", 5, "c", 3), ("c", 3, "d", 2)], [("l", 5, "t", 3), ("t", 3, "r", 2)])
    ]
    (subclass, klass, department), (district, region) = trees
    units, positions = 0, {}
    for night in range(1, 6):
        for parents in pick.sample(trees[0] + trees[1], 3):
            parents[pick.choice(sorted(parents))] = pick.choice(sorted(parents.values()))
        listed = sorted(subclass) if night == 5 else pick.sample(sorted(subclass), 10)
        sales = [
            sale(
                f"{night}-{n}",
                pick.choice(sorted(subclass)),
                pick.choice(sorted(district)),
                night - pick.choice([0, 0, 1, 9]),
                Decimal(pick.randint(-9999, 999999)) / 10000,
                pick.randint(1, 5),
                RTL_TYPE_CODE=pick.choice("RPC"),
            )
            for n in range(60)
        ]
        changes = {
            (pick.choice(sorted(subclass)), pick.choice(sorted(district))): pick.randint(0, 9) for _ in range(20)
        }
        units += sum(row["SLS_QTY"] for row in sales)
        positions |= changes
        empty.night(
            night,
            CALENDAR=calendar(),
            PRODUCT=[item(i, subclass[i], klass[subclass[i]], department[klass[subclass[i]]]) for i in listed],
            ORGANIZATION=[store(s, up, region[up], "CAD" if s == "l0" else "USD") for s, up in district.items()],
            EXCH_RATE=[rate(pick.choice(["0.7", "0.73456789"]))],
            SALES=sales,
            INVENTORY=[stock(*pair, night, count, count * 3) for pair, count in changes.items()],
        )
    assert "equal a rebuild" in empty.cli("verify")
    assert empty.value("select sum(sls_qty) from dw.w_rtl_sls_dp_rg_wk_cur_a") == units
    assert empty.positions == positions
