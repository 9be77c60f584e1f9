"""Printing a simulation's results."""

from collections.abc import Mapping


def print_shares(title: str, rows: Mapping[str, Mapping[str, float]]) -> None:
    """A Markdown table of shares, in percent."""
    columns = list(next(iter(rows.values())))
    print(f"| {title} | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name, shares in rows.items():
        print(f"| {name} | {' | '.join(f'{100 * shares[column]:.1f}' for column in columns)} |")
    print()
