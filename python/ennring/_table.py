"""Flat columns with one table of offsets."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ._arrays import Array, Columns


class Table(Mapping[str, Array]):
    """Flat columns, by attribute or by name. Event i has the rows offsets[i]:offsets[i + 1]."""

    def __init__(
        self, columns: Columns, ids: Array, index: Any = None, is_traced: bool = False
    ) -> None:
        self._columns = columns
        self._ids = ids
        self._index = index
        self._is_traced = is_traced

    def __getitem__(self, name: str) -> Array:
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __getattr__(self, name: str) -> Array:
        columns: Columns = vars(self).get("_columns", {})
        if name not in columns:
            raise AttributeError(f"there is no column '{name}', only {', '.join(columns)}")
        return columns[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._columns]

    def __repr__(self) -> str:
        return f"<Table of {self.offsets[-1]} rows: {', '.join(self)}>"

    def _by_row(self) -> tuple[Columns, Columns]:
        """The columns with a value for each row, and those with a list of hits."""
        names = [name for name in self if not name.endswith("offsets")]
        return {name: self[name] for name in names if not name.startswith("hit_")}, {
            name: self[name] for name in names if name.startswith("hit_")
        }

    def to_awkward(self) -> Any:
        """A list of records for each event."""
        import awkward as ak

        fields, lists = self._by_row()
        fields |= {
            name: ak.unflatten(values, np.diff(self.hit_offsets)) for name, values in lists.items()
        }
        records = ak.unflatten(ak.zip(fields, depth_limit=1), np.diff(self.offsets))
        if self._is_traced:
            return ak.Array(records.layout.to_typetracer(forget_length=True))
        return records

    def to_pandas(self) -> Any:
        """A row for each row, with its event's id. The rings' lists of hits are left out.

        Tracks that came in a pandas table have its index.
        """
        import pandas as pd

        return pd.DataFrame(
            {"event": np.repeat(self._ids, np.diff(self.offsets))} | self._by_row()[0],
            index=self._index,
        )
