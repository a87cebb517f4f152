"""A section's dependency graph, and where each box and arrow of it goes."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from rich.cells import cell_len

from .calls import STATEMENT
from .entries import Entry

KINDS = ("function", "theorem", "axiom")  # the columns, from the left
FEW = 5  # theorems, whose arrows can all be drawn
LETTER, LINE, PADDING, GAP, BETWEEN, BEND = 7.3, 17, 7, 9, 115, 55  # pixels, for 12-pixel monospace


class Box(NamedTuple):
    kind: str
    names: tuple[str, ...]


def dependencies(entries: Sequence[Entry]) -> dict[str, Any]:
    """Boxes, and arrows from what is used to what uses it.

    To stay legible it leaves out what every theorem uses, which is listed as `shared`, the functions that no
    statement itself calls, and each arrow that a longer path implies. Theorems that rest on the same things
    share a box, as do the axioms that they use together.
    """
    functions = {entry["name"]: set(_direct(STATEMENT, entry["call_edges"])) for entry in entries}
    axioms = {entry["name"]: set(entry["axioms"]) for entry in entries}
    common_functions, common_axioms = (
        set.intersection(*used.values()) if len(entries) > FEW else set() for used in (functions, axioms)
    )
    grounds = {
        name: {Box("function", (function,)) for function in functions[name] - common_functions}
        | {Box("axiom", tuple(sorted(rest))) for rest in [axioms[name] - common_axioms] if rest}
        for name in functions
    }
    lemmas = {name for entry in entries for name in entry["uses"]}
    alike: dict[tuple[str, frozenset[Box]], list[str]] = defaultdict(list)
    for entry in entries:
        name, uses = entry["name"], entry["uses"]
        used = grounds[name].difference(*(grounds.get(lemma, ()) for lemma in uses))
        used |= {Box("theorem", (lemma,)) for lemma in uses}
        alike[name if name in lemmas else "", frozenset(used)].append(name)
    theorems = {Box("theorem", tuple(names)): used for (_, used), names in alike.items()}
    arrows = [(box, theorem) for theorem, used in theorems.items() for box in sorted(used)]

    drawn = {box.names[0] for box, _ in arrows if box.kind == "function"}
    among_drawn = {
        (caller, callee)
        for entry in entries
        for caller in drawn
        for callee in _reached({caller}, entry["call_edges"]) & drawn
    }
    arrows += [
        (Box("function", (callee,)), Box("function", (caller,)))
        for caller in sorted(drawn)
        for callee in _direct(caller, among_drawn)
    ]
    boxes = list(dict.fromkeys([*theorems, *(box for arrow in arrows for box in arrow)]))
    index = {box: k for k, box in enumerate(boxes)}
    return {
        "shared": sorted(common_functions) + sorted(common_axioms),
        "boxes": [{"kind": box.kind, "names": list(box.names)} for box in boxes],
        "arrows": [[index[used], index[user]] for used, user in arrows],
    }


def _reached(starts: set[str], calls: Collection[Sequence[str]]) -> set[str]:
    found = set(starts)
    while more := {callee for caller, callee in calls if caller in found} - found:
        found |= more
    return found


def _direct(caller: str, calls: Collection[Sequence[str]]) -> list[str]:
    """The caller's callees, less those that it also reaches through another of them."""
    kept = {callee for source, callee in calls if source == caller != callee}
    onward = [call for call in calls if call[0] != caller]
    for name in sorted(kept):
        if name in _reached(kept - {name}, onward):
            kept.remove(name)
    return sorted(kept)


def layout(graph: dict[str, Any]) -> dict[str, Any]:
    """Three columns. Each box is pulled to the mean height of its neighbours, so that few arrows cross."""
    boxes: list[dict[str, Any]] = [
        dict(box, height=LINE * len(box["names"]) + PADDING) for box in graph["boxes"]
    ]
    neighbours = defaultdict(list)
    for a, b in graph["arrows"]:
        neighbours[a].append(boxes[b])
        neighbours[b].append(boxes[a])
    columns = [ks for kind in KINDS if (ks := [k for k, box in enumerate(boxes) if box["kind"] == kind])]
    height = max(sum(boxes[k]["height"] + GAP for k in column) for column in columns) + GAP

    def stack(column: list[int]) -> None:
        gap, y = (height - sum(boxes[k]["height"] for k in column)) / (len(column) + 1), 0.0
        for k in column:
            boxes[k]["y"] = round(y + gap)
            y += gap + boxes[k]["height"]

    x = BEND
    for column in columns:
        width = (
            round(LETTER * max(cell_len(name) for k in column for name in boxes[k]["names"])) + 2 * PADDING
        )
        for k in column:
            boxes[k] |= {"x": x, "width": width}
        x += width + BETWEEN
        stack(column)
    for column in columns * 8:
        column.sort(key=lambda k: fmean(map(_middle, neighbours[k] or [boxes[k]])))
        stack(column)
    arrows = [{"ends": [a, b], "path": _path(boxes[a], boxes[b])} for a, b in graph["arrows"]]
    last_bend = BEND if boxes[columns[-1][0]]["kind"] == "theorem" else 2
    return {
        "boxes": boxes,
        "arrows": arrows,
        "width": x - BETWEEN + last_bend,
        "height": height,
        "line": LINE,
    }


def _middle(box: dict[str, Any]) -> int:
    return int(box["y"] + box["height"] // 2)


def _path(used: dict[str, Any], user: dict[str, Any]) -> str:
    """An SVG curve. Within a column it loops: functions to the left, and theorems to the right."""
    y0, y1 = _middle(used), _middle(user)
    if used["kind"] == user["kind"]:
        side = 1 if used["kind"] == "theorem" else -1
        x0 = x1 = used["x"] + used["width"] * (side > 0)
        y0, y1 = y0 + 4, y1 - 4
        bend0 = bend1 = x0 + side * min(BEND + 15, 22 + abs(y1 - y0) // 6)
    else:
        x0, x1 = (a["x"] + a["width"] * (a["x"] < b["x"]) for a, b in ((used, user), (user, used)))
        bend0 = bend1 = (x0 + x1) // 2
    return f"M{x0} {y0}C{bend0} {y0} {bend1} {y1} {x1} {y1}"
