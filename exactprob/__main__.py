"""``python -m exactprob``."""

import sys

from exactprob.shell.cli import main

if __name__ == "__main__":
    sys.exit(main())
