"""The add-on's own copy of the grassbake package, which lies beside it in the source tree."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import grassbake
else:
    from . import grassbake

__all__ = ["grassbake"]
