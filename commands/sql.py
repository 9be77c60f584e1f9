"""`cutline sql`: the query that boils a warehouse table down to what a sweep needs."""

import click

from cutline.predictions.sql import DIALECTS, aggregation_query


@click.command()
@click.argument("table")
@click.option("--truth", required=True, metavar="COL", help="The column of true labels.")
@click.option("--score", required=True, metavar="COL", help="The column of scores.")
@click.option("--group", "groups", multiple=True, metavar="COL", help="A column to split the results by.")
@click.option("--dialect", type=click.Choice(list(DIALECTS)), default="duckdb", show_default=True)
@click.option("--decimals", type=int, metavar="N", help="Round scores down to N decimals, for a smaller result.")
def sql(table: str, truth: str, score: str, groups: tuple[str, ...], dialect: str, decimals: int | None) -> None:
    """Print the query that counts TABLE's rows by score and label. Its result opens like any other file."""
    click.echo(aggregation_query(table, truth, score, groups, dialect, decimals))
