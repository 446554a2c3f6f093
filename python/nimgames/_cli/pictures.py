"""The --plot option."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from nimgames._cli.output import destination
from nimgames._run.extras import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes

plot_option = click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), help="Draw them in this PNG, SVG or PDF file."
)


@contextlib.contextmanager
def plotting(path: Path | None) -> Iterator["Axes | None"]:
    """Opens the file, gives the axes to draw on, and saves them at the end."""
    if path is None:
        yield None
        return
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise click.UsageError("the file for --plot must end in .png, .svg or .pdf")
    figure = require("matplotlib.figure", "notebook").Figure(layout="constrained")
    with destination(path) as picture:
        yield figure.subplots()
        figure.savefig(picture, format=path.suffix[1:].lower(), dpi=150)
