"""`python -m queens`, and the `queens` command."""

import sys


def main() -> None:
    try:
        from queens import cli
    except ModuleNotFoundError as error:
        sys.exit(f"queens: {error}")
    sys.exit(cli.main())


if __name__ == "__main__":
    main()
