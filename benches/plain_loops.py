"""The loops that a user writes first: for each cell, stamp the values of its options, and scan for the mex."""

from typing import Any

import numpy as np
from numba import njit


@njit(inline="always")
def mex(seen: Any, stamp: int) -> int:
    value = 0
    while seen[value] == stamp:
        value += 1
    return value


@njit
def squares(n: int) -> Any:
    table, seen = np.zeros(n, np.int32), np.full(n + 1, -1, np.int32)
    for heap in range(n):
        k = 1
        while k * k <= heap:
            seen[table[heap - k * k]] = heap
            k += 1
        table[heap] = mex(seen, heap)
    return table


@njit
def square_outcomes(n: int) -> Any:
    is_p = np.ones(n, np.bool_)
    for heap in range(n):
        if is_p[heap]:
            k = 1
            while heap + k * k < n:
                is_p[heap + k * k] = False
                k += 1
    return is_p


@njit
def mark(n: int) -> Any:
    table, seen = np.zeros(n, np.int32), np.full(4, -1, np.int32)
    for heap in range(1, n):
        seen[table[heap - 1]] = seen[table[heap // 2]] = heap
        table[heap] = mex(seen, heap)
    return table


@njit
def euclid(n: int) -> Any:
    table, seen = np.zeros((n, n), np.int32), np.full(n + 1, -1, np.int32)
    for a in range(1, n):
        for b in range(1, n):
            for left in range(a - b, -1, -b):
                seen[table[left, b]] = a * n + b
            for left in range(b - a, -1, -a):
                seen[table[a, left]] = a * n + b
            table[a, b] = mex(seen, a * n + b)
    return table


@njit
def divisors(n: int) -> Any:
    table, seen = np.zeros(n, np.int32), np.full(n + 1, -1, np.int32)
    for heap in range(n):
        d = 1
        while d * d <= heap:
            if heap % d == 0:
                seen[table[heap - d]] = seen[table[heap - heap // d]] = heap
            d += 1
        table[heap] = mex(seen, heap)
    return table


@njit
def bar(n: int) -> Any:
    table, seen = np.zeros((n, n, n), np.int32), np.full(3 * n + 1, -1, np.int32)
    for x in range(n):
        for y in range(n):
            for z in range(n):
                stamp = (x * n + y) * n + z
                for u in range(x):
                    seen[table[u, min(y, (u + z) // 3), z]] = stamp
                for v in range(y):
                    seen[table[x, v, z]] = stamp
                for w in range(z):
                    seen[table[x, min(y, (x + w) // 3), w]] = stamp
                table[x, y, z] = mex(seen, stamp)
    return table


@njit
def at_most_half(n: int) -> Any:
    table, seen = np.zeros(n, np.int32), np.full(n + 1, -1, np.int32)
    for heap in range(n):
        for k in range(1, heap // 2 + 1):
            seen[table[heap - k]] = heap
        table[heap] = mex(seen, heap)
    return table


@njit
def fibonacci_nim(n: int) -> Any:
    """A limit above the heap is no limit, which keeps play inside the table."""
    table, seen = np.zeros((n, n), np.int32), np.full(n + 1, -1, np.int32)
    for heap in range(n):
        for most in range(n):
            for k in range(1, min(most, heap) + 1):
                seen[table[heap - k, min(2 * k, n - 1)]] = heap * n + most
            table[heap, most] = mex(seen, heap * n + most)
    return table
