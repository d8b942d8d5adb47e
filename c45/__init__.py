"""Quinlan's C4.5 and ID3 decision trees: exact, fast and explained."""

from importlib.util import find_spec

if find_spec("c45._core") is None:
    raise ImportError(
        f"{__path__[0]} is a source folder whose kernel is not built. Run 'pip install -e .' in "
        "the folder above it or, to use an installed c45, start Python somewhere else."
    )

import lazy_loader

from c45._util.lookups import BY_NAME as _BY_NAME


def _pruner_named(name: str) -> object:
    from c45.pruning import make_pruner

    return make_pruner(name)


_BY_NAME["pruner"] = _pruner_named

# The public names are listed in __init__.pyi, and each loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
