"""The `cutline` command."""

import sys
from pathlib import Path


def main() -> int:
    # An installed Cutline lives in one folder, and claims no top-level name until it runs.
    sys.path.insert(0, str(Path(__file__).parent))
    from commands.dispatch import run

    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
