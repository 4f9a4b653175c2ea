"""The ``inkstyle`` command."""

import signal
import sys

from ._core import run_command


def main() -> None:
    # Ctrl-C ends the process, as it ends the native command; results are written so that this is safe.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_command(sys.argv))


if __name__ == "__main__":
    main()
