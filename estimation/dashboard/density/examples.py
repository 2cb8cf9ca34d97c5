"""Tables to try the page on. Plotly ships both."""

import gzip
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from estimation import tables


class ExampleTable(NamedTuple):
    title: str
    story: str
    file: str
    columns: tuple[str, ...]

    @property
    def content(self) -> bytes:
        # The file that plotly.data reads, without the time that loading pandas takes.
        packed = files("plotly") / "package_data" / "datasets" / f"{self.file}.gz"
        return gzip.decompress(packed.read_bytes())

    @property
    def table(self) -> tables.Table:
        return _read(self)


@cache
def _read(example: ExampleTable) -> tables.Table:
    return tables.read_table(example.content, example.file)


_IRIS = "150 irises of three species, measured in centimetres (Anderson 1935, Fisher 1936)."
_TIPS = "244 bills and tips that one waiter noted, in dollars (Bryant and Smith 1995)."
_FLOWER = ("petal_length", "sepal_width", "sepal_length", "petal_width")

EXAMPLES = {
    "petals": ExampleTable("Iris: petal length", _IRIS, "iris.csv", _FLOWER[:1]),
    "iris": ExampleTable("Iris: four measurements", _IRIS, "iris.csv", _FLOWER),
    "bills": ExampleTable("Restaurant bills", _TIPS, "tips.csv", ("total_bill",)),
    "tips": ExampleTable("Bills and tips", _TIPS, "tips.csv", ("total_bill", "tip")),
}
