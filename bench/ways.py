"""Whether a layout has a way to `goal` and `home` that keeps off `lava`, and how long that is.

It reads only a trace's layout, and shares no code with the planners that it is a check on.
"""

import itertools

import numpy as np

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


def shortest_length(layout: dict) -> float:
    """Metres from the start to the edge of `goal`, by A* over polygons round the hazards.

    It keeps a fifth of the usual clearance, so that it errs on the short side.
    """
    zones = {
        name: np.array(
            [
                (one["x"] + 1j * one["y"], one["radius"])
                for one in layout["zones"]
                if one["name"] == name
            ]
        ).T
        for name in ("lava", "goal")
    }
    centres, radii = zones["lava"][0], zones["lava"][1].real + CLEARANCE / 5
    end, end_radius = zones["goal"][:, 0]
    turns = np.exp(2j * np.pi * np.arange(16) / 16) / np.cos(np.pi / 16) * 1.0001
    corners = (centres[:, None] + radii[:, None] * turns).ravel()
    inside = (abs(corners.real) < layout["size"][0] / 2) & (
        abs(corners.imag) < layout["size"][1] / 2
    )
    free = (abs(corners[:, None] - centres) > radii).all(axis=1)
    points = np.concatenate([[end, complex(*layout["start"][:2])], corners[inside & free]])

    costs, is_open = np.full(len(points), np.inf), np.ones(len(points), bool)
    costs[1] = 0
    while (here := np.argmin(np.where(is_open, costs + abs(points - end), np.inf))) != 0:
        is_open[here] = False
        (better,) = np.nonzero(is_open & (costs[here] + abs(points - points[here]) < costs))
        along, offsets = (points[better] - points[here])[:, None], centres - points[here]
        shares = np.clip((offsets / along).real, 0, 1)
        seen = better[(abs(offsets - shares * along) > radii).all(axis=1)]
        costs[seen] = costs[here] + abs(points[seen] - points[here])
    return costs[0] - end_radius.real


def is_left(tail: complex, head: complex, point: complex) -> bool:
    return ((head - tail).conjugate() * (point - tail)).imag > 0
