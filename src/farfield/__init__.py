"""Sequence labelling that reads the whole document."""

import sys

import lazy_loader

from farfield.compat.moved import MovedModules

__version__ = "0.3.0"

sys.meta_path.append(MovedModules())

# __init__.pyi lists the public names. They wait, so that `farfield --help` never imports Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
