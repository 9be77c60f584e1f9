"""The `cutline` command."""

import gc
import sys


def main() -> int:
    # Modules are never garbage. Searching them as they load, and again at exit, took a sixth of a small report's time.
    gc.disable()
    from cutline.commands.dispatch import run

    gc.freeze()
    gc.enable()
    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
