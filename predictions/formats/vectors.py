"""A list in one cell: `[0.2,0.8]`, `[0.2 0.8]`, `DenseVector([0.2, 0.8])`, `{0.2,0.8}`, `['a', 'b']`."""

import polars as pl

IS_VECTOR = r"^\s*\w*[\[({].*[\])}]\s*$"
_BRACKETS = r"^\s*\w*[\[({]+\s*|\s*(,\s*dtype=[\w.]+)?[\])}]+\s*$"


def number_list(cells: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.List):
        return cells if dtype.inner == pl.Float32 else cells.cast(pl.List(pl.Float64), strict=False)
    inside = cells.cast(pl.String).str.replace_all(r"np\.float\d+\(|\]?,\s*dtype=[\w.]+", "")
    inside = inside.str.replace(r"^\s*[A-Za-z]+\(", "")
    with_points = pl.when(inside.str.contains(";", literal=True)).then(inside.str.replace_all(",", ".", literal=True))
    items = with_points.otherwise(inside).str.extract_all(r"[^\s,;\[\](){}]+")
    return items.cast(pl.List(pl.Float64), strict=False)


def label_list(cells: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.List):
        return cells.cast(pl.List(pl.String))
    items = cells.cast(pl.String).str.replace_all(_BRACKETS, "").str.extract_all(r"""'[^']*'|"[^"]*"|[^,\s][^,]*""")
    return items.list.eval(pl.element().str.strip_chars(" '\""))
