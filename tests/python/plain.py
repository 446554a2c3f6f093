"""Each game's rules and the theory's definitions, written plainly and apart from the package."""

import functools
import itertools


def mex(values):
    values = set(values)
    return next(value for value in itertools.count() if value not in values)


class Search:
    """Everything about a game, from a function that gives a position's options."""

    def __init__(self, options, key=lambda position: position):
        self.options = lambda position: set(options(position))
        self.key = key
        self.known = {}

    def facts(self, position, misere):
        """The value and the remoteness."""
        key = self.key(position), misere
        if key not in self.known:
            options = [self.facts(option, misere) for option in self.options(position)]
            wins = [left for value, left in options if value == 0]
            last = min(wins) if wins else max((left for _, left in options), default=-1)
            self.known[key] = mex(value for value, _ in options) if options else int(misere), last + 1
        return self.known[key]


def bag(pieces):
    return tuple(sorted(piece for piece in pieces if piece))


def heap_game(leaves):
    def options(heaps):
        return ((*heaps[:i], *left, *heaps[i + 1 :]) for i, heap in enumerate(heaps) for left in leaves(heap))

    return Search(options, bag)


def splits(total):
    return [(part, total - part) for part in range(1, total // 2 + 1)]


@functools.cache
def octal(code):
    def leaves(heap):
        for taken, digit in enumerate(map(int, code.replace(".", ""))):
            left = heap - taken
            if (digit & 1 and left == 0) or (digit & 2 and left > 0):
                yield (left,)
            if digit & 4:
                yield from splits(left)

    return heap_game(leaves)


CONDITIONS = {
    "": lambda parts: True,
    "!": lambda parts: len(set(parts)) == len(parts),
    "?": lambda parts: len(parts) < 2 or len(set(parts)) > 1,
    "=": lambda parts: len(set(parts)) < 2,
}


@functools.cache
def partitions(total, least=1):
    if total == 0:
        return [()]
    return [(first, *rest) for first in range(least, total + 1) for rest in partitions(total - first, first)]


def take_and_break(digits, repeating=()):
    """A digit is a list of (count, whether larger counts go with it, condition)."""

    def leaves(heap):
        for taken, digit in zip(range(heap + 1), itertools.chain(digits, itertools.cycle(repeating)), strict=False):
            for parts in partitions(heap - taken):
                counted = [mark for count, more, mark in digit if len(parts) == count or (more and len(parts) > count)]
                if any(CONDITIONS[mark](parts) for mark in counted):
                    yield parts or (0,)

    return heap_game(leaves), leaves


def subtraction(allows):
    return heap_game(lambda heap: [(heap - taken,) for taken in range(1, heap + 1) if allows(taken)])


def bachet(most, least):
    return heap_game(lambda heap: [(heap - taken,) for taken in range(least, min(most, heap) + 1)])


def nim():
    return heap_game(lambda heap: [(left,) for left in range(heap)])


def lasker():
    return heap_game(lambda heap: [(left,) for left in range(heap)] + splits(heap))


def race(target, most):
    return Search(lambda total: range(total + 1, min(total + most, target) + 1))


def moore(m):
    def options(heaps):
        for after in itertools.product(*(range(heap + 1) for heap in heaps)):
            if 1 <= sum(map(int.__ne__, heaps, after)) <= m:
                yield after

    return Search(options, bag)


def wythoff():
    def options(heaps):
        a, b = heaps
        steps = [(k * x, k * y) for k in range(1, max(heaps) + 1) for x, y in [(1, 0), (0, 1), (1, 1)]]
        return [(a - x, b - y) for x, y in steps if x <= a and y <= b]

    return Search(options)


def staircase():
    def options(steps):
        for step, coins in enumerate(steps):
            for moved in range(1, coins + 1):
                yield tuple(count + moved * ((i == step - 1) - (i == step)) for i, count in enumerate(steps))

    return Search(options)


def game_sum(*games):
    def options(parts):
        return (
            (*parts[:i], option, *parts[i + 1 :]) for i, game in enumerate(games) for option in game.options(parts[i])
        )

    return Search(options, lambda parts: tuple(game.key(part) for game, part in zip(games, parts, strict=True)))


def chomp(poisoned):
    def options(rows):
        for row, length in enumerate(rows):
            for column in range(int(poisoned and row == 0), length):
                yield tuple(filter(None, (*rows[:row], *(min(other, column) for other in rows[row:]))))

    return Search(options)


def hackenbush():
    def options(edges):
        for cut in range(len(edges)):
            rest, grounded = edges[:cut] + edges[cut + 1 :], {0}
            for edge in rest * len(rest):
                grounded.update(edge if grounded & set(edge) else ())
            yield tuple(edge for edge in rest if edge[0] in grounded)

    return Search(options)


def babylon():
    def options(stacks):
        for (i, upper), (j, lower) in itertools.permutations(enumerate(stacks), 2):
            if upper[0] == lower[0] or upper[1] == lower[1]:
                yield tuple(
                    (upper[0], upper[1] + lower[1]) if k == j else old for k, old in enumerate(stacks) if k != i
                )

    return Search(options, lambda stacks: tuple(sorted(stacks)))


def on_grid(takes):
    def options(grid):
        cells = {(r, c) for r, row in enumerate(grid) for c, cell in enumerate(row) if cell}
        for taken in takes(cells):
            yield tuple(tuple(int((r, c) in cells - taken) for c in range(len(row))) for r, row in enumerate(grid))

    return Search(options)


def cram():
    return on_grid(lambda cells: [{(r, c), other} for r, c in cells for other in {(r + 1, c), (r, c + 1)} & cells])


def tactix(contiguous):
    def takes(cells):
        for axis, index in {(axis, cell[axis]) for cell in cells for axis in (0, 1)}:
            line = sorted(cell for cell in cells if cell[axis] == index)
            for count in range(1, len(line) + 1):
                for taken in itertools.combinations(line, count):
                    if not contiguous or taken[-1][1 - axis] - taken[0][1 - axis] == count - 1:
                        yield set(taken)

    return on_grid(takes)


def node_kayles():
    def options(graph):
        for vertex, neighbours in graph:
            gone = {vertex, *neighbours}
            yield tuple((v, tuple(n for n in others if n not in gone)) for v, others in graph if v not in gone)

    return Search(options)


def turns(head, counts, consecutive):
    """The sets of coins that a move can turn, with this one the highest."""
    subsets = (lower for count in counts if count for lower in itertools.combinations(range(head), count - 1))
    return [{*lower, head} for lower in subsets if not consecutive or lower == tuple(range(head - len(lower), head))]


def coins(counts, consecutive):
    return Search(
        lambda heads: [tuple(sorted(set(heads) ^ turn)) for head in heads for turn in turns(head, counts, consecutive)]
    )


def coin_product(row_counts, touching_counts):
    def options(heads):
        for row, column in heads:
            for lines in itertools.product(turns(row, row_counts, False), turns(column, touching_counts, True)):
                yield tuple(sorted(set(heads) ^ set(itertools.product(*lines))))

    return Search(lambda heads: list(options(heads)))


def selective(*games):
    def options(terms):
        ways = itertools.product(*([term, *game.options(term)] for game, term in zip(games, terms, strict=True)))
        return list(ways)[1:]

    return Search(options)


def conjunctive(*games):
    return Search(
        lambda terms: list(itertools.product(*(game.options(term) for game, term in zip(games, terms, strict=True))))
    )


def ordinal(base, top):
    def options(terms):
        in_top = [] if terms[1] is None else top.options(terms[1])
        return [(after, None) for after in base.options(terms[0])] + [(terms[0], after) for after in in_top]

    return Search(options)


def notakto(crosses):
    if any(crosses & line == line for line in (7, 56, 448, 73, 146, 292, 273, 84)):
        return []
    return [crosses | 1 << cell for cell in range(9) if not crosses >> cell & 1]
