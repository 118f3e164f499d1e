"""Arrow and calamine may end the process when memory runs out, so it is asked for ahead of them."""

import numpy as np


def require_memory(size: int) -> None:
    """Raises MemoryError unless this many bytes can be had. They are never touched, so asking costs nothing."""
    np.empty(size, np.uint8)
