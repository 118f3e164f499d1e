"""How the query reads one characteristic, and the points that it then gives."""

from dataclasses import dataclass

# The columns that one SELECT works out, by name. Each may use those of the step before.
Step = dict[str, str]


@dataclass(frozen=True)
class Read:
    steps: list[Step]
    """The first is on the table. A step has only the columns that it lists."""
    points: str
    """In terms of the last step."""
