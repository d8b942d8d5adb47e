"""`python -m c45` is the `c45` command."""

import sys

from c45.cli import main

if __name__ == "__main__":
    sys.exit(main())
