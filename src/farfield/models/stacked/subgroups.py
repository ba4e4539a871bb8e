"""Exhaustive subgroup discovery. A set of tokens is a bitset, held in a Python integer."""

from collections.abc import Sequence

Rule = tuple[int, ...]  # the selectors that must all hold


def covered(rule: Rule, selectors: Sequence[int], among: int) -> int:
    for selector in rule:
        among &= selectors[selector]
    return among


def best_subgroups(
    selectors: Sequence[int], target: int, *, length: int, count: int, threshold: float
) -> list[Rule]:
    """The `count` conjunctions of up to `length` selectors with the best F1 for the target.

    None has an F1 under `threshold`. Of two that cover the same tokens, the shorter is kept.
    """
    positives = target.bit_count()
    # By the tokens covered: (F1, minus the length, rule).
    best: dict[int, tuple[float, int, Rule]] = {}
    bar = threshold, -length - 1

    def offer(rule: Rule, cover: int, quality: float) -> None:
        nonlocal bar
        rank = quality, -len(rule)
        if rank > bar and rank > best.get(cover, bar)[:2]:
            best[cover] = (*rank, rule)
            if len(best) > count:
                del best[min(best, key=best.__getitem__)]
            if len(best) == count:
                bar = min(best.values())[:2]

    def extend(rule: Rule, cover: int, candidates: Sequence[int]) -> None:
        hopeful = []
        for selector in candidates:
            narrower = cover & selectors[selector]
            hits = (narrower & target).bit_count()
            if hits and narrower != cover:
                offer((*rule, selector), narrower, 2 * hits / (narrower.bit_count() + positives))
                # No refinement can do better than to lose every miss and keep every hit.
                hopeful.append((2 * hits / (hits + positives), selector, narrower))
        if len(rule) + 1 < length:
            hopeful.sort(key=lambda each: -each[0])
            for n, (bound, selector, narrower) in enumerate(hopeful):
                if (bound, -len(rule) - 2) > bar:
                    extend((*rule, selector), narrower, [s for _, s, _ in hopeful[n + 1 :]])

    extend((), -1, range(len(selectors)))
    return [rule for _, _, rule in sorted(best.values(), reverse=True)]
