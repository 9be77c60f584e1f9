"""Which column plays which role. The readings that a file allows are weighed, and a clear winner is taken."""
