"""A swept model's tables, charts and page."""

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle

from houseedge.analysis.compare.best_cell import Best, describe_best
from houseedge.analysis.compare.cells import COLOURS, MAX_LINES, Cell, draw_sweep
from houseedge.analysis.compare.display import gap_in_words
from houseedge.analysis.compare.metrics import Metric
from houseedge.analysis.models.differences import CasinoDifference
from houseedge.analysis.models.metrics import measure_metrics, player_metrics
from houseedge.analysis.models.runs import CasinoRun
from houseedge.display import charts
from houseedge.display.blocks import Block, TextTable, clipped, wrapped
from houseedge.display.charts import Axes, Figure
from houseedge.display.numbers import counted
from houseedge.display.pages import Beside, Chart, NamedValues, Page, Part, Section
from houseedge.display.plots import too_large
from houseedge.inputs.grids import point_label

ModelCell = Cell[CasinoRun, CasinoDifference]

_MAX_PRINTED, _MAX_ON_A_PAGE = 30, 200
_MAX_NETS, _MAX_MEASURES, _MAX_SERIES = 6, 9, 6
_MAX_PANELS, _MAX_CHARTS, _MAX_CURVES = 9, 24, 100
_NOTE = "Under a figure is its 95% interval. Means are for a visit, or the house's session."


def _metrics(cells: Sequence[ModelCell], best: Best[CasinoRun] | None) -> list[Metric]:
    """Those that are shown unasked: the best cell's, the measures and the mean nets."""
    runs = [cell.run for cell in cells]
    nets, measures = player_metrics(runs, ["mean_net"]), measure_metrics(runs)
    chosen = [best._metric] if best else []
    return list(dict.fromkeys([*chosen, *measures[:_MAX_MEASURES], *nets[:_MAX_NETS]]))


def _recorded(cells: Sequence[ModelCell]) -> list[str]:
    return list(dict.fromkeys(name for cell in cells for name in cell.run.recorded))


def _about(cells: Sequence[ModelCell]) -> str:
    run = cells[0].run
    each = f"{counted(len(cells), 'cell')} of {counted(run.sessions, 'session')}"
    return f"{each}, all on seed {run.seed}."


def _fixed(cells: Sequence[ModelCell]) -> dict[str, object]:
    first = cells[0]
    return {name: value for name, value in first.run.param.items() if name not in first.settings}


def _tables(
    cells: Sequence[ModelCell],
    metrics: Sequence[Metric],
    in_words: Callable[[Metric, ModelCell], tuple[str, str]],
    abreast: int,
) -> Iterator[TextTable]:
    settings = [clipped(name, 20) for name in cells[0].settings]
    for start in range(0, len(metrics), abreast):
        shown = metrics[start : start + abreast]
        rows = [[*_settings(cell), *(in_words(each, cell) for each in shown)] for cell in cells]
        yield TextTable([*settings, *(each.title for each in shown)], rows, len(settings))


def _settings(cell: ModelCell) -> Iterator[object]:
    for name, value in cell.settings.items():
        # A sampled value has more digits than a table has room for.
        text = f"{value:.6g}" if isinstance(value, float) else cell._labels[name]
        yield wrapped(clipped(text, 60), 20)


def _figure(metric: Metric, cell: ModelCell) -> tuple[str, str]:
    value, ends = metric.in_words(cell.run)
    return value + "*" * metric.in_doubt(cell.run), ends


def _gap(metric: Metric, cell: ModelCell) -> tuple[str, str]:
    return gap_in_words(metric, cell.difference)


def _notes(cells: Sequence[ModelCell], metrics: Sequence[Metric], most: int) -> str:
    runs = [cell.run for cell in cells]
    starred = any(metric.in_doubt(run) for metric in metrics for run in runs[:most])
    notes = [_NOTE, *["* See the warning."] * starred]
    if len(cells) > most:
        notes.append(f"Only the first {most} cells are shown; the CSV and the frame have them all.")
    if len(measure_metrics(runs)) > _MAX_MEASURES or len(player_metrics(runs, [""])) > _MAX_NETS:
        notes.append("The CSV and the frame have more players or measures than are shown here.")
    return " ".join(notes)


def _less_the_first(cells: Sequence[ModelCell]) -> str:
    return f"Each less the cell with {clipped(cells[0]._name, 200)}, session by session"


def describe(cells: Sequence[ModelCell], best: Best[CasinoRun] | None) -> Iterator[Block]:
    shown, metrics = cells[:_MAX_PRINTED], _metrics(cells, best)
    abreast = 3 if len(cells[0].settings) < 3 else 2
    yield f"{cells[0].strategy}: {_about(cells)}"
    if fixed := _fixed(cells):
        yield f"Other parameters: {point_label(fixed, 'None')}."
    for table in _tables(shown, metrics, _figure, abreast):
        yield from ("", table)
    yield _notes(cells, metrics, _MAX_PRINTED)
    if len(cells) > 1:
        yield from ("", f"{_less_the_first(cells)}:")
        for number, table in enumerate(_tables(shown[1:], metrics, _gap, abreast)):
            yield from ("", table) if number else (table,)
    if recorded := _recorded(cells):
        yield from ("", f"Recorded: {clipped(', '.join(recorded), 200)}.")


def draw_series(ax: Axes | None, cells: Sequence[ModelCell], name: str) -> Axes:
    """Too many cells to tell apart get thin lines of one colour, and no intervals."""
    having = [cell for cell in cells if name in cell.run.recorded]
    if not having:
        recorder = next((cell for cell in cells if cell.run.recorded), cells[0])
        recorder.run.series(name)  # it words the error
    axes, shown = charts.axes_or_new(ax), charts.literal(clipped(name, 30))
    title = f"Mean {shown}, with 95% intervals"
    found = [cell.run.series(name) for cell in having[:_MAX_CURVES]]
    if too_large(axes, max(float(abs(each.mean).max()) for each in found), name):
        return axes
    if len(having) > MAX_LINES:
        for each in found:
            style = "." if len(each.minutes) == 1 else "-"
            axes.step(
                each.minutes, each.mean, style, where="post", color=charts.BLUE, lw=0.6, alpha=0.5
            )
        first = f"the first {len(found)} of " * (len(found) < len(having))
        title = f"Mean {shown}, in {first}{len(having):,} cells"
    else:
        lines = []
        for number, (each, colour) in enumerate(zip(found, cycle(COLOURS))):
            each._draw(axes, colour, "")
            lines.append(axes.lines[-1])
            lines[-1].set_linestyle("-" if number < len(COLOURS) else "--")
        names = [charts.literal(textwrap.fill(cell._name, 40)) for cell in having]
        axes.legend(lines, names, fontsize="small")
    return charts.label_axes(axes, xlabel="Minute", ylabel=shown, title=title)


def overview(cells: Sequence[ModelCell], best: Best[CasinoRun] | None) -> Figure:
    series = [partial(draw_series, cells=cells, name=name) for name in _recorded(cells)[:3]]
    metrics = _metrics(cells, best)[: _MAX_PANELS - len(series)]
    panels = [*(partial(draw_sweep, cells=cells, metric=each) for each in metrics), *series]
    columns = 2 if len(panels) in (2, 4) else 3
    rows = math.ceil(len(panels) / columns)
    figure = charts.new_figure(14, 0.4 + 4 * rows)
    for number, draw in enumerate(panels):
        axes = draw(figure.add_subplot(rows, columns, number + 1))
        if 0 < number < len(metrics) and (legend := axes.get_legend()):
            legend.remove()
    title = f"{clipped(cells[0].strategy)}: {_about(cells)} Bars are 95% intervals."
    figure.suptitle(title, fontsize="medium", parse_math=False)
    return figure


def sweep_page(
    cells: Sequence[ModelCell], best: Best[CasinoRun] | None, warnings: Sequence[str]
) -> Page:
    first, shown, metrics = cells[0], cells[:_MAX_ON_A_PAGE], _metrics(cells, best)
    folded = len(cells) > _MAX_PRINTED
    sections = [Section("The best cell", list(describe_best(best)))] if best else []
    drawn = [
        Chart(
            partial(draw_sweep, cells=cells, metric=metric, against=name),
            f"{metric.title}, by {clipped(name)}",
        )
        for metric in metrics
        for name in first.settings
    ]
    sections.append(Section("Across the cells", [Beside(drawn[:_MAX_CHARTS])]))
    series = [
        Chart(partial(draw_series, cells=cells, name=name))
        for name in _recorded(cells)[:_MAX_SERIES]
    ]
    if series:
        sections.append(Section("Through time", [Beside(series)]))
    figures: list[Part] = [*_tables(shown, metrics, _figure, 5)]
    sections.append(Section("Figures", [*figures, _notes(cells, metrics, _MAX_ON_A_PAGE)], folded))
    if len(cells) > 1:
        gaps = _tables(shown[1:], metrics, _gap, 5)
        sections.append(Section("Differences", [f"{_less_the_first(cells)}.", *gaps], folded))
    swept = {
        name: clipped(", ".join(dict.fromkeys(cell._labels[name] for cell in cells)), 200)
        for name in first.settings
    }
    return Page(
        f"{clipped(first.strategy)}, over {clipped(', '.join(first.settings))}",
        f"{_about(cells)} A net includes any transfers.",
        sections,
        inputs=[
            Section("Swept", [NamedValues(swept)]),
            Section(f"The cell with {clipped(first._name, 200)}", first.run._page().inputs),
        ],
        warnings=warnings,
    )
