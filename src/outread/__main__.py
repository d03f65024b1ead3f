"""`python -m outread` is the `outread` command."""

from outread.cli.main import main

if __name__ == "__main__":
    main()
