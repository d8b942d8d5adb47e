"""Ways to find something by name, for a layer that may not import the one that has it.

The package's `__init__` fills them in, because it alone stands above every layer.
"""

from collections.abc import Callable
from typing import Any

BY_NAME: dict[str, Callable[[str], Any]] = {}
