"""Whether a layout has a way to `goal` and `home` that keeps off `lava`.

It reads only a trace's layout, and shares no code with the planners that it is a check on.
"""

import itertools

CLEARANCE = 0.1
"""Metres that a way keeps from hazards and walls."""

MOVES = {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}


def has_way(layout: dict, wrap: bool = False) -> bool:
    return grid_has_way(layout, wrap) if "grid" in layout else arena_has_way(layout)


def grid_has_way(layout: dict, wrap: bool) -> bool:
    """A search over cells and what has been reached, since one-way cells make the order matter."""
    grid, legend = layout["grid"], layout["legend"]
    rows, columns = len(grid), len(grid[0])
    waiting, seen = [(*layout["start"], frozenset())], set()
    while waiting:
        row, column, reached = state = waiting.pop()
        here = grid[row][column]
        if state in seen or "lava" in legend.get(here, []):
            continue
        seen.add(state)
        if (reached := reached.union(legend.get(here, []))) >= {"goal", "home"}:
            return True
        for down, across in [MOVES[here]] if here in MOVES else MOVES.values():
            y, x = row + down, column + across
            if wrap or (0 <= y < rows and 0 <= x < columns):
                there = grid[y % rows][x % columns]
                if there != "#" and MOVES.get(there) != (-down, -across):
                    waiting.append((y % rows, x % columns, reached))
    return False


def arena_has_way(layout: dict) -> bool:
    """A hazard that moves is taken to clear the way in time."""
    zones = [(complex(one["x"], one["y"]), one) for one in layout["zones"]]
    hazards = [
        (centre, one["radius"] + CLEARANCE)
        for centre, one in zones
        if one["name"] == "lava" and "motion" not in one
    ]
    start = complex(*layout["start"][:2])
    return all(
        any(
            are_joined(start, centre, hazards, layout["size"])
            for centre, one in zones
            if one["name"] == name
        )
        for name in ("goal", "home")
    )


def are_joined(start: complex, end: complex, discs: list, size: list[float]) -> bool:
    """Two points are cut off from each other exactly when a loop of touching discs, which may run
    through the walls, crosses the line between them an odd number of times."""
    if any(abs(point - centre) <= radius for point in (start, end) for centre, radius in discs):
        return False
    links = {index: [] for index in (*range(len(discs)), "walls")}

    def link(first, second, here: complex, there: complex) -> None:
        crosses = is_left(start, end, here) != is_left(start, end, there)
        crosses &= is_left(here, there, start) != is_left(here, there, end)
        links[first].append((second, crosses))
        links[second].append((first, crosses))

    for (first, (here, radius)), (second, (there, other)) in itertools.combinations(
        enumerate(discs), 2
    ):
        if abs(here - there) <= radius + other:
            link(first, second, here, there)
    for index, (centre, radius) in enumerate(discs):
        for side in (-0.5, 0.5):
            for foot in (
                complex(side * size[0], centre.imag),
                complex(centre.real, side * size[1]),
            ):
                if abs(foot - centre) <= radius + CLEARANCE:
                    link(index, "walls", centre, foot)

    parities = {}
    for root in links:
        waiting = [] if root in parities else [(root, False)]
        while waiting:
            node, parity = waiting.pop()
            if node not in parities:
                parities[node] = parity
                waiting += [(other, parity != crosses) for other, crosses in links[node]]
            elif parities[node] != parity:
                return False
    return True


def is_left(tail: complex, head: complex, point: complex) -> bool:
    return ((head - tail).conjugate() * (point - tail)).imag > 0
