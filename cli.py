"""The `cutline` command."""

import sys

from cutline.commands.dispatch import run


def main() -> int:
    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
