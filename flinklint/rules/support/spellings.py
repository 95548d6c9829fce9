"""Names that are one name but for case, separators or a slip of the finger."""

from collections.abc import Iterable, Iterator

# Below this length one letter makes another word, as in `cpu` and `gpu`.
_SHORTEST_MISTYPED = 5


def misspellings(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Pairs of an earlier name and a later one that spells it differently."""
    exact: dict[str, str] = {}
    slipped: dict[str, str] = {}
    for name in names:
        letters = "".join(filter(str.isalnum, name.casefold()))
        slips = _slips(letters)
        earlier = exact.get(letters) or slipped.get(letters)
        if earlier := earlier or next((exact[slip] for slip in slips if slip in exact), None):
            yield earlier, name
        elif letters:
            exact[letters] = name
            slipped.update(dict.fromkeys(slips, name))


def _slips(word: str) -> list[str]:
    """An inner letter dropped, two swapped, or a plural. Digits and endings tell groups apart."""
    inner = [i for i in range(1, len(word) - 1) if word[i : i + 2].isalpha()]
    dropped = [word[:i] + word[i + 1 :] for i in inner]
    swapped = [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in inner[:-1]]
    slips = [*dropped, *swapped, word.removesuffix("s")]
    return slips if len(word) >= _SHORTEST_MISTYPED else []
