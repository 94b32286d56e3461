"""Scatters grass over meshes and heightmaps, and reads, compares and exports the result.

Space is right-handed, Y up, in metres. Every failure of the library is a `grassbake.Error`.
"""

from ._arrays import Mesh
from ._bake import bake, species
from ._files import diff, export
from ._grass import BLADE, Grass, Instances, Layer, Part, open
from ._native import Error

__all__ = ["BLADE", "Error", "Grass", "Instances", "Layer", "Mesh", "Part", "bake", "diff", "export", "open", "species"]
