"""The `hornbeam` command."""

import sys

from ._native import run_command


def main() -> int:
    """Run the command on this process's arguments, and return its exit status."""
    return run_command(["hornbeam", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
