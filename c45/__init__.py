"""Quinlan's C4.5 and ID3 decision trees: exact, fast and explained."""

from importlib.util import find_spec

if find_spec("c45._core") is None:
    raise ImportError(
        f"{__path__[0]} is a source folder whose kernel is not built. Run 'pip install -e .' in "
        "the folder above it or, to use an installed c45, start Python somewhere else."
    )

import lazy_loader

# The public names are listed in __init__.pyi, and each loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
