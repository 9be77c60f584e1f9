"""`cutline sql`: the query that boils a warehouse table down to what a sweep needs."""

from typing import Any

import click

from cutline.predictions.sql import DIALECTS, PERIODS, aggregation_query


@click.command()
@click.argument("table")
@click.option("--truth", required=True, metavar="COL", help="The column of true labels.")
@click.option("--score", required=True, metavar="COL", help="The column of scores.")
@click.option("--group", "groups", multiple=True, metavar="COL", help="A column to split the results by.")
@click.option("--amount", metavar="COL", help="The column that says what each case is worth.")
@click.option("--time", metavar="COL", help="The column of dates, for results by period.")
@click.option("--period", type=click.Choice(PERIODS), help="The finest period that you will need.  [default: day]")
@click.option("--split", metavar="COL", help="The column that tells training, validation and test rows apart.")
@click.option("--cluster", metavar="COL", help="The column whose rows belong together: one patient or customer.")
@click.option("--dialect", type=click.Choice(DIALECTS), default="duckdb", show_default=True)
@click.option("--decimals", type=int, metavar="N", help="Round scores down to N decimals, for a smaller result.")
def sql(period: str | None, **options: Any) -> None:
    """Print the query that counts TABLE's rows by score and label. Its result opens like any other file."""
    if period and not options["time"]:
        raise click.UsageError("--period needs --time, the column of dates.")
    # As UTF-8 whatever the console's code page, since a name with a letter replaced would be another name.
    click.echo(aggregation_query(period=period or "day", **options).encode(errors="surrogateescape"))
