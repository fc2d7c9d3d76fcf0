"""``python -m mlstrat_weka`` is the ``mlstrat`` command."""

import sys

from mlstrat_weka.cli.main import console

if __name__ == "__main__":
    sys.exit(console())
