"""How the results change over time."""
