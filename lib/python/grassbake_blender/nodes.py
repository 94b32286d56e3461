"""Builds node trees as nested calls, in the same way for Blender 3.4 and 4."""

from typing import Any

import bpy


class Tree:
    def __init__(self, tree: Any) -> None:
        self._tree = tree
        self._columns: dict[str, int] = {}

    def node(self, kind: str, inputs: dict[Any, Any] | None = None, **settings: object) -> Any:
        """An input, by its name or index, is linked to a socket or set to a value."""
        node = self._tree.nodes.new(kind)
        for name, value in settings.items():
            setattr(node, name, value)
        column = 0
        for key, value in (inputs or {}).items():
            if isinstance(value, bpy.types.NodeSocket):
                self._tree.links.new(value, node.inputs[key])
                column = max(column, self._columns[value.node.name] + 1)
            else:
                node.inputs[key].default_value = value
        node.location = (260 * column, -260 * list(self._columns.values()).count(column))
        self._columns[node.name] = column
        return node

    def result(self, kind: str, inputs: dict[Any, Any] | None = None, **settings: object) -> Any:
        """The node's first output that its settings leave in use."""
        return next(output for output in self.node(kind, inputs, **settings).outputs if output.enabled)

    def math(self, operation: str, *operands: object) -> Any:
        return self.result("ShaderNodeMath", dict(enumerate(operands)), operation=operation)

    def vector_math(self, operation: str, *operands: object) -> Any:
        return self.result("ShaderNodeVectorMath", dict(enumerate(operands)), operation=operation)

    def add_socket(self, name: str, kind: str, side: str = "INPUT") -> None:
        if bpy.app.version < (4, 0):
            (self._tree.inputs if side == "INPUT" else self._tree.outputs).new(kind, name)
        else:
            self._tree.interface.new_socket(name, in_out=side, socket_type=kind)


def set_modifier_inputs(modifier: Any, values: dict[str, object]) -> None:
    tree = modifier.node_group
    sockets = tree.inputs if bpy.app.version < (4, 0) else tree.interface.items_tree
    for name, value in values.items():
        if isinstance(value, tuple):  # in place, since a new property would hold doubles
            modifier[sockets[name].identifier][:] = value
        else:
            modifier[sockets[name].identifier] = value
    modifier.id_data.update_tag()
