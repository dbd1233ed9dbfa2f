"""The values of a change model's classes, and of `change.tif`."""

UNCHANGED = 0
CHANGED = 1
FOREST = 2
"""Forest at both dates. `change.tif` shows it as unchanged."""
NOT_OBSERVED = 255

PLAIN_CLASSES = {UNCHANGED: "unchanged", CHANGED: "changed"}
FOREST_CLASSES = {
    UNCHANGED: "not forest",
    CHANGED: "forest loss",
    FOREST: "forest",
    NOT_OBSERVED: "cloud or shadow",
}

COLOURS = {UNCHANGED: (226, 232, 222), CHANGED: (236, 44, 60), NOT_OBSERVED: (150, 160, 200)}
