"""The general tree, grown depth first: numbers, categories, gaps, weights and random columns.

`grow_subtree` is `plain.grow` with a stack in place of the recursion. At each node `best_split`
tallies the samples by each column's values and scores the tallies; `share_out` fills the branches.
A node is known only by its *sums*, the weight of each class, and scored only through `impurity`.
For regression all rows are of one class, and sums of their targets follow its weight.

All of it is compiled, and so shares one file: Numba's cache sees no edit in another. Counting the
references to arrays can take half of the time. Numba spares that in a function that makes no array,
and whose last use of each variable that holds one lies outside any `if`. So time any edit.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from mlcore.ties import TIE
from mlcore.validation import Array

GINI, ENTROPY, SQUARES, ERROR = range(4)

MISSING = 0
"""The rank of a gap. Values are ranked from 1."""

GAP = -1
"""The answer of a sample that lacks the tested value. Any other answer is a branch."""

OTHERS = 2**31 - 1
"""The branch for the categories that none of a node's training rows had."""

MIN_SHARE = 0.01
"""Gaps divide a row among branches. A smaller share than this takes no part in later splits."""

SAMPLE = np.dtype(
    (np.record, [("row", "u4"), ("label", "u4"), ("target", "f8"), ("share", "f8"), ("u", "f8")])
)
"""The `share` of a row that is at a node, and the weight `u` of that piece."""

SPLIT = np.dtype(
    (np.record, [("column", "i8"), ("low", "u4"), ("high", "u4"), ("gain", "f8"), ("IV", "f8")])
)
"""A test, with its intrinsic value. A threshold lies between the ranks `low` and `high`."""


class Table(NamedTuple):
    """The training rows, with each cell replaced by its rank in its column."""

    ranks: Array  # (d, m)
    values: Array  # (d, m + 1): the value that each rank stands for
    n_categories: Array  # (d,): 0 for a continuous column


class Settings(NamedTuple):
    """How a tree is to grow."""

    least_weight: float  # of a branch
    least: float  # min_samples_leaf, less a rounding error
    least_to_split: float  # min_samples_split, likewise
    max_depth: int
    criterion: int
    by_ratio: bool
    n_candidates: int
    least_minority: float = 0.0  # the weight outside its heaviest class that makes a node mixed


class Node(NamedTuple):
    """The node whose samples are in the workspace."""

    n_samples: int
    n_sums: int  # one for each class that it has
    impurity: float


class Workspace(NamedTuple):
    """The table, and the arrays that the nodes of a tree use in turn."""

    rng: Any
    table: Table
    pool: Array  # the columns, in the order of the latest draws
    splits: Array  # the best on each column that the node has tried
    samples: Array  # a copy of the node's
    label_of: Array  # each class's place among those that the node has
    met: Array  # each sample's rank in one column
    ranks: Array  # the distinct ones, rising
    sums: Array  # of each rank's bin; zero between columns
    sizes: Array  # of each rank's bin, in rows; likewise
    sides: Array  # three sets of sums: of all the bins, and of those below and above a threshold
    answers: Array  # each sample's, to the chosen test
    answered: Array  # the weight that gives each answer; the last place takes that of `GAP`


@njit(cache=True, error_model="numpy", forceinline=True)
def total_entropy(sums: Array) -> float:
    """Size times the entropy :eq:`tree-entropy`, by :eq:`tree-total`."""
    n = 0.0
    total = 0.0
    for k in range(len(sums)):
        if sums[k] > 0:
            n += sums[k]
            total += sums[k] * np.log2(sums[k])
    return n * np.log2(n) - total if n > 0 else 0.0


@njit(cache=True, error_model="numpy", forceinline=True)
def total_gini(sums: Array) -> float:
    """Size times Gini impurity, :eq:`tree-gini`, from the weight of each class."""
    n = 0.0
    squares = 0.0
    for k in range(len(sums)):
        n += sums[k]
        squares += sums[k] ** 2
    return n - squares / n if n > 0 else 0.0


@njit(cache=True, error_model="numpy", forceinline=True)
def total_error(sums: Array) -> float:
    """The weight outside the heaviest class, from the weight of each class."""
    minority = heaviest = 0.0
    for k in range(len(sums)):
        minority += min(heaviest, sums[k])
        heaviest = max(heaviest, sums[k])
    return minority


@njit(cache=True, error_model="numpy", forceinline=True)
def total_squares(sums: Array) -> float:
    """Size times variance, :eq:`tree-squares`, from the sums of 1, y and y²."""
    return sums[2] - sums[1] ** 2 / sums[0] if sums[0] > 0 else 0.0


@njit(cache=True, error_model="numpy", forceinline=True)
def impurity(criterion: int, sums: Array) -> float:
    """A node's size times its impurity."""
    if criterion == SQUARES:
        return total_squares(sums)
    if criterion == ERROR:
        return total_error(sums)
    return total_gini(sums) if criterion == GINI else total_entropy(sums)


@njit(cache=True, error_model="numpy", forceinline=True)
def weight_of(criterion: int, sums: Array) -> float:
    """The weight of the rows that have these sums."""
    total = 0.0
    for k in range(1 if criterion == SQUARES else len(sums)):
        total += sums[k]
    return total


@njit(cache=True, error_model="numpy", forceinline=True)
def large(s: Settings, size: float, sums: Array) -> bool:
    """Whether a branch has enough rows, and enough weight."""
    return weight_of(s.criterion, sums) >= s.least_weight - TIE and size >= s.least


@njit(cache=True, error_model="numpy", forceinline=True)
def sort_distinct(met: Array, ranks: Array) -> int:
    """List the distinct ranks among a few, rising, and count them."""
    ranks[: len(met)] = MISSING
    for rank in met:
        place = np.uint32(0)  # the number of smaller ones; at this width, many are compared at once
        for other in range(len(met)):
            place = np.uint32(place + (met[other] < rank))
        ranks[place] = rank
    n = 0
    for i in range(len(met)):  # close the holes that equal values leave
        ranks[n] = ranks[i]
        n += ranks[i] != MISSING
    return n


@njit(cache=True, inline="always")
def tally(j: int, m: int, criterion: int, space: Workspace) -> Array:
    """Add each of m samples to the bin of its rank in column j. Return the used ranks, rising."""
    lowest = highest = space.table.ranks[j, space.samples[0].row]
    for i in range(m):
        space.met[i] = rank = space.table.ranks[j, space.samples[i].row]
        lowest = min(lowest, rank)
        highest = max(highest, rank)
    n = 0
    if lowest < highest:  # a constant column is of no use
        for i in range(m):
            sample, rank = space.samples[i], space.met[i]
            space.sizes[rank] += sample.share
            space.sums[rank, sample.label] += sample.u
            if criterion == SQUARES:
                space.sums[rank, 1] += sample.u * sample.target
                space.sums[rank, 2] += sample.u * sample.target**2
        if m**2 < 16 * (highest - lowest):
            n = sort_distinct(space.met[:m], space.ranks)
        else:  # it is quicker to go through all the ranks, and keep the used
            for each in range(max(lowest, 1), highest + 1):
                space.ranks[n] = each
                n += space.sizes[each] > 0
    return space.ranks[:n]


@njit(cache=True, error_model="numpy", forceinline=True)
def clear(bins: tuple, ranks: Array, sides: tuple) -> None:
    """Set the bins, and the sums below the threshold, back to zero."""
    sums, sizes = bins
    _, below, _ = sides
    for k in range(len(below)):
        below[k] = 0
        for rank in ranks:
            sums[rank, k] = 0
    for rank in ranks:
        sizes[rank] = 0


@njit(cache=True, error_model="numpy", forceinline=True)
def best_threshold(bins: tuple, ranks: Array, sides: tuple, s: Settings) -> tuple:
    """The best gain of :eq:`tree-threshold`, and the last bin below that threshold."""
    sums, sizes = bins
    known, below, above = sides  # `below` starts at zero
    before = impurity(s.criterion, known)
    size = size_below = 0.0
    for rank in ranks:
        size += sizes[rank]
    best_gain, best_bin = -np.inf, -1
    for b in range(len(ranks) - 1):
        rank = ranks[b]  # step 2
        size_below += sizes[rank]
        for k in range(len(known)):
            below[k] += sums[rank, k]
            above[k] = known[k] - below[k]
        after = impurity(s.criterion, below) + impurity(s.criterion, above)  # step 3
        if (
            before - after > best_gain + TIE  # step 4
            and large(s, size_below, below)
            and large(s, size - size_below, above)
        ):
            best_gain, best_bin = before - after, b
    return best_gain, best_bin


@njit(cache=True, error_model="numpy", forceinline=True)
def branch_gain(bins: tuple, ranks: Array, known: Array, s: Settings) -> float:
    """The gain :eq:`tree-gain` of a branch for each bin; −∞ unless two are large."""
    sums, sizes = bins
    gain = impurity(s.criterion, known)
    n_large = 0
    for rank in ranks:
        gain -= impurity(s.criterion, sums[rank])
        n_large += large(s, sizes[rank], sums[rank])
    return gain if n_large >= 2 else -np.inf


@njit(cache=True, error_model="numpy", forceinline=True)
def intrinsic_value(sums: Array, ranks: Array, last_below: int, total: float) -> float:
    """The entropy of the branches' weights, :eq:`tree-ratio`. For categories, `last_below` < 0."""
    spread = r = 0.0
    for b in range(len(ranks)):
        for k in range(sums.shape[1]):
            r += sums[ranks[b], k] / total
        if r > 0 and (last_below < 0 or b == last_below or b == len(ranks) - 1):
            spread -= r * np.log2(r)
            r = 0.0
    return spread


@njit(cache=True, inline="always")
def score(j: int, node: Node, s: Settings, space: Workspace, split: Any) -> bool:
    """Write column j's best split into `split`, and tell whether it has any.

    The samples weigh 1 with their gaps, so the gain is that of :eq:`tree-missing`.
    """
    ranks = tally(j, node.n_samples, s.criterion, space)
    bins = space.sums, space.sizes
    K = node.n_sums
    sides = space.sides[0, :K], space.sides[1, :K], space.sides[2, :K]
    n_classes = 0
    for k in range(K):
        known = 0.0
        for rank in ranks:
            known += space.sums[rank, k]
        sides[0][k] = known
        n_classes += known > 0
    mixed = total_squares(sides[0]) > TIE if s.criterion == SQUARES else n_classes > 1
    gain, b = -np.inf, -1
    if mixed and space.table.n_categories[j]:
        gain = branch_gain(bins, ranks, sides[0], s)
    elif mixed:
        gain, b = best_threshold(bins, ranks, sides, s)
    if s.by_ratio:
        split.IV = intrinsic_value(space.sums, ranks, b, weight_of(s.criterion, sides[0]))
    clear(bins, ranks, sides)
    split.column = j
    split.gain = gain
    split.low, split.high = space.ranks[b], space.ranks[b + 1]
    return gain > -np.inf


@njit(cache=True, error_model="numpy", forceinline=True)
def c45_choice(splits: Array) -> int:
    """The index of the split that :eq:`tree-c45` takes. Each has a gain and an IV."""
    average = 0.0
    for split in splits:  # step 1
        average += split.gain / len(splits)
    best, best_ratio = 0, -np.inf
    for a, split in enumerate(splits):
        ratio = split.gain / split.IV if split.gain > TIE else 0.0
        if split.gain >= average - TIE and ratio > best_ratio + TIE:  # steps 2 and 3
            best, best_ratio = a, ratio
    return best


@njit(cache=True, error_model="numpy", forceinline=True)
def best_split(node: Node, s: Settings, space: Workspace) -> Any:
    """The split of most gain :eq:`tree-gain`, among columns drawn from the pool.

    `score` writes a column's best split into `splits[n]`, and tells whether it has any.
    If no column has one, the result has a gain of −∞.
    """
    d = len(space.pool)
    n = best = 0  # the number of splits so far, and the index of the best
    for c in range(d):
        if s.n_candidates < d:  # step 1
            drawn = c + int(space.rng.random() * (d - c))
            space.pool[c], space.pool[drawn] = space.pool[drawn], space.pool[c]
        if score(space.pool[c], node, s, space, space.splits[n]):  # step 2
            if space.splits[n].gain > space.splits[best].gain + TIE:  # for step 4
                best = n
            n += 1
        if c + 1 >= s.n_candidates and n > 0:  # step 3
            break
        if space.splits[best].gain >= node.impurity - TIE and not s.by_ratio:
            break  # the branches are pure, and no column can do better
    if s.by_ratio:
        best = c45_choice(space.splits[:n])
    return space.splits[best]  # step 4


@njit(cache=True, error_model="numpy", forceinline=True)
def add_up(samples: Array, criterion: int, sums: Array) -> tuple:
    """Find a node's sums. Move the pieces that count to the front: their number, and their size."""
    sums[:] = 0
    n = 0
    size = 0.0
    for sample in samples:
        sums[sample.label] += sample.u
        if criterion == SQUARES:
            sums[1] += sample.u * sample.target
        if sample.share >= MIN_SHARE:
            size += sample.share
            samples[n] = sample
            n += 1
    return n, size


@njit(cache=True, error_model="numpy", forceinline=True)
def standardise(samples: Array) -> None:
    """Bring the targets to mean 0 and variance 1, so that their squares lose no digits."""
    origin = samples[0].target
    mean = variance = 0.0
    for sample in samples:
        sample.target -= origin  # equal targets become exactly 0
        mean += sample.u * sample.target
    for sample in samples:
        variance += sample.u * (sample.target - mean) ** 2
    for sample in samples:
        sample.target = (sample.target - mean) / np.sqrt(variance) if variance > 0 else 0.0


@njit(cache=True, inline="always")
def normalise(samples: Array, sums: Array, criterion: int, space: Workspace) -> Node:
    """Copy a node to the workspace, at a weight of 1 and with only the classes that it has."""
    total = weight_of(criterion, sums)
    K = 0
    for k in range(len(sums)):
        space.label_of[k] = K
        space.sides[0, K] = sums[k] / total
        K += sums[k] > 0
    m = len(samples)
    for i in range(m):
        space.samples[i] = samples[i]
        space.samples[i].label = space.label_of[samples[i].label]
        space.samples[i].u /= total
    if criterion == SQUARES:
        standardise(space.samples[:m])
        space.sides[0, 1] = 0  # the mean
        space.sides[0, 2] = 1  # the variance
        K = 3
    return Node(m, K, impurity(criterion, space.sides[0, :K]))


@njit(cache=True, inline="always")
def apply_test(samples: Array, split: Any, space: Workspace) -> Array:
    """Copy the samples to the workspace with their answers. Return the weight of each answer."""
    j = split.column
    V = max(2, space.table.n_categories[j])
    space.answered[:V] = 0
    for i, sample in enumerate(samples):
        space.samples[i] = sample
        rank = space.table.ranks[j, sample.row]
        space.answers[i] = GAP if rank == MISSING else rank > split.low
        if space.table.n_categories[j] and rank != MISSING:
            space.answers[i] = space.table.values[j, rank]
    for i, sample in enumerate(samples):
        space.answered[space.answers[i]] += sample.u
    return space.answered[:V]


@njit(cache=True, error_model="numpy", forceinline=True)
def share_out(samples: Array, answers: Array, v: int, r_v: float, branch: Array) -> int:
    """Fill branch v with its pieces of the samples, by :eq:`tree-share`. Count them."""
    n = 0
    for i, sample in enumerate(samples):
        part = r_v if answers[i] == GAP else answers[i] == v  # step 1; true counts as 1
        branch[n] = sample  # step 2
        branch[n].share *= part
        branch[n].u *= part
        n += part > 0  # step 3: the next piece overwrites an empty one
    return n


@njit(cache=True, nogil=True, error_model="numpy")
def grow_subtree(
    top: tuple, stack: Array, nodes: Array, work: int, s: Settings, rng: Any, arrays: tuple
) -> tuple:
    """Grow from the node `top`, until `nodes` is full or about `work` cells have been read.

    A node waits as its depth, its branch, and where its samples start and end in `stack`. Once
    visited it has a row of `nodes` (see `Tree.of`), and its children take its place in `stack`.
    The result is those rows, the nodes that still wait, and the stack, which may have grown.
    """
    space = Workspace(rng, *arrays)
    waiting = [top]
    n = 0
    while waiting and work > 0 and n < len(nodes):
        depth, branch, start, end = waiting.pop()
        work -= 1 + (end - start) * s.n_candidates
        sums = nodes[n, 6:]
        m, size = add_up(stack[start:end], s.criterion, sums)
        mixed = total_error(sums) >= s.least_minority or s.criterion == SQUARES
        j, low, high = -1, np.nan, np.nan
        n_waiting = len(waiting)
        if mixed and depth < s.max_depth and size >= s.least_to_split:
            node = normalise(stack[start : start + m], sums, s.criterion, space)
            scaled = Settings(s.least_weight / weight_of(s.criterion, sums), *s[1:])
            split = best_split(node, scaled, space)
            j = split.column if split.gain > -np.inf else -1
        if j >= 0:
            if not space.table.n_categories[j]:
                low, high = space.table.values[j, split.low], space.table.values[j, split.high]
            answered = apply_test(stack[start : start + m], split, space)
            total = answered.sum()
            if not answered.all():
                waiting.append((depth + 1, OTHERS, start, start))
            for v in range(len(answered) - 1, -1, -1):  # the first branch ends on top
                if answered[v] > 0:
                    if start + m > len(stack):
                        stack = np.concatenate((stack, stack))
                    r_v = answered[v] / total
                    end = start + share_out(space.samples[:m], space.answers, v, r_v, stack[start:])
                    waiting.append((depth + 1, v, start, end))
                    start = end
        entries = float(depth), float(branch), float(j), float(len(waiting) - n_waiting), low, high
        for k, entry in enumerate(entries):
            nodes[n, k] = entry
        n += 1
    return nodes[:n], waiting, stack
