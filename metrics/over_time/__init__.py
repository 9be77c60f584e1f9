"""Whether results change between periods, or since a decision."""
