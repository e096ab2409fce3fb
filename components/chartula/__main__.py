import sys

from chartula.cli import main

if __name__ == "__main__":
    sys.exit(main())
