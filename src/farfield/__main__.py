"""`python -m farfield`, for where the farfield script is not on the path."""

from farfield.cli import main

if __name__ == "__main__":
    main()
