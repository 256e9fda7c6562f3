"""The report's charts, as inline SVG from pygal."""

from datetime import date, timedelta
from typing import Any

import pygal
from markupsafe import Markup
from pygal.style import Style

from dayclose.batch.runs import Run

BLUE, GREY, RED = "#2563a8", "#a9b4c2", "#c0392b"


def number(value: float) -> str:
    for size, mark in ((1e9, "bn"), (1e6, "m"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:.3g}{mark}"
    return f"{value:.3g}"


def chart(kind: Any, labels: list[str], series: dict[str, list[Any]], colours: list[str], **options: Any) -> Markup:
    sizes = dict.fromkeys(["label_font_size", "major_label_font_size", "legend_font_size"], 12)
    style = Style(
        background="transparent",
        plot_background="transparent",
        font_family="inherit",
        colors=colours,
        opacity=1,
        foreground="#44505e",
        foreground_strong="#44505e",
        guide_stroke_color="#e3e7ec",
        major_guide_stroke_color="#e3e7ec",
        **sizes,
    )
    options = {"height": 240, "show_legend": len(series) > 1, "truncate_label": 26} | options
    drawing = kind(
        style=style,
        width=460,
        margin=8,
        margin_right=24,
        margin_bottom=24,
        js=[],
        disable_xml_declaration=True,
        legend_at_bottom=True,
        max_scale=6,
        min_scale=3,
        legend_at_bottom_columns=3,
        truncate_legend=-1,
        include_x_axis=True,
        value_formatter=number,
        **options,
    )
    drawing.x_labels = labels
    if options.get("show_minor_x_labels") is False:
        drawing.x_labels_major = labels[:: -max(1, len(labels) // 4)]
    for name, values in series.items():
        drawing.add(name, [None if value is None else float(value) for value in values])
    tree = drawing.render_tree()
    for parent in tree.iter():
        # The page has no scripts, and no tooltips of pygal's.
        for child in [child for child in parent if str(child.tag).endswith(("script", "desc", "title"))]:
            parent.remove(child)
    return Markup(pygal.etree.etree.tostring(tree, encoding="unicode"))


def lines(labels: list[str], series: dict[str, list[Any]]) -> Markup:
    return chart(pygal.Line, labels, series, [BLUE, GREY], show_minor_x_labels=False, dots_size=2, show_legend=True)


def durations(runs: list[Run]) -> Markup:
    def taking(*states: str) -> list[float | None]:
        return [run.seconds if run.state in states else None for run in runs]

    labels = [f"{(run.business_date or '')[5:]}" for run in runs]
    series = {"Published": taking("published"), "Failed": taking("failed", "killed")}
    return chart(pygal.StackedBar, labels, series, [BLUE, RED], x_label_rotation=45 * (len(runs) > 8))


def timeline(run: Run) -> Markup | None:
    """The longest jobs of the run itself, and any that failed."""
    own = [job for job in run.longest_jobs if job.started >= run.started]
    jobs = sorted(sorted(own, key=lambda job: job.state == "done")[:12], key=lambda job: -job.started)
    if not jobs:
        return None
    series: dict[str, list[Any]] = {
        "": [job.started - run.started for job in jobs],
        "Done": [job.seconds if job.state == "done" else None for job in jobs],
        "Not done": [job.seconds if job.state != "done" else None for job in jobs],
    }
    names = [job.name for job in jobs]
    return chart(pygal.HorizontalStackedBar, names, series, ["transparent", BLUE, RED], show_legend=False)


def sales(rows: list[dict[str, Any]], today: date) -> Markup | None:
    by_day = {row["day_dt"]: row["net_sales"] for row in rows}
    days = [today - timedelta(days=age) for age in range(27, -1, -1)]
    series = {
        "This year": [by_day.get(day) for day in days],
        "Last year": [by_day.get(day - timedelta(days=364)) for day in days],
    }
    series = {name: values for name, values in series.items() if any(values)}
    labels = [f"{day:%d %b}" for day in days]
    return lines(labels, series) if series else None


def departments(rows: list[dict[str, Any]]) -> Markup | None:
    rows = rows[::-1]
    series = {"As-is": [row["as_is"] for row in rows], "As-was": [row["as_was"] for row in rows]}
    return chart(pygal.HorizontalBar, [row["name"] for row in rows], series, [BLUE, GREY]) if rows else None


def stock(rows: list[dict[str, Any]]) -> Markup | None:
    series = {
        f"At {value}": [row[value] for row in rows] for value in ("retail", "cost") if any(row[value] for row in rows)
    }
    series = series or {"Units": [row["units"] for row in rows]}
    labels = [f"{row['day_dt']:%d %b}" for row in rows]
    return lines(labels, series) if rows else None
