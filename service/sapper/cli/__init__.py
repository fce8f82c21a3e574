"""The `sapper` command."""

import sys


def main() -> None:
    try:
        from sapper.cli.app import run  # here, so that Ctrl-C during the imports is quiet too

        sys.exit(run(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
