"""Names that must not repeat: the keys of a library, and the files of a folder."""

from collections import Counter


class UniqueKeys:
    """Hands out tam2004, then tam2004-2. Case is ignored, as by BibTeX and many file systems."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def add(self, wanted: str) -> str:
        key = wanted
        while self._uses[key.casefold()]:
            self._uses[wanted.casefold()] += 1
            key = f"{wanted}-{self._uses[wanted.casefold()]}"
        self._uses[key.casefold()] = 1
        return key
