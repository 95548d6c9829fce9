"""Applies CallEdits to a syntax tree, keeping every original position."""

import ast
from collections.abc import Sequence

from flinklint.edits import Action, CallEdit
from flinklint.interpreter.sources import Source
from flinklint.provenance.place import Place


def apply_edits(source: Source, edits: Sequence[CallEdit]) -> None:
    """Change `source`, which must not be shared. An added call has the place of its edit."""
    chains = _Chains(source)
    for edit in edits:
        if edit.place in chains.links:
            chains.apply(edit)
    chains.relink()


class _Chains:
    """Each method call `x.f(a)` stands for the calls that are to follow `x` in its stead."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.calls = {
            source.place(node): node
            for node in ast.walk(source.tree)
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        }
        self.links = {place: [call] for place, call in self.calls.items()}

    def apply(self, edit: CallEdit) -> None:
        original, links = self.calls[edit.place], self.links[edit.place]
        if edit.action is Action.APPEND:
            links.extend(self._parse(edit))
        elif edit.action is Action.PREPEND:
            links[:0] = self._parse(edit)
        elif original in links:
            at = links.index(original)
            links[at : at + 1] = self._parse(edit) if edit.action is Action.REPLACE else []
            if edit.action is Action.MOVE and edit.target in self.links:
                self.links[edit.target].append(original)

    def relink(self) -> None:
        changed = {
            self.calls[place]: links
            for place, links in self.links.items()
            if links != [self.calls[place]]
        }
        # Children come first, so that a receiver is final before anything is built on it.
        for parent in reversed(list(ast.walk(self.source.tree))):
            for field, child in ast.iter_fields(parent):
                if isinstance(child, list):
                    child[:] = [self._rebuilt(item, changed) for item in child]
                else:
                    setattr(parent, field, self._rebuilt(child, changed))

    def _rebuilt(self, node: object, changed: dict[ast.Call, list[ast.Call]]) -> object:
        if not isinstance(node, ast.Call) or node not in changed:
            return node
        result = _method(node).value
        for link in changed[node]:
            method = ast.copy_location(ast.Attribute(result, _method(link).attr), link.func)
            result = ast.copy_location(ast.Call(method, link.args, link.keywords), link)
            self.source.places[result] = self.source.places[method] = self.source.place(link)
        return result

    def _parse(self, edit: CallEdit) -> list[ast.Call]:
        node = ast.parse(f"(_.{edit.call})", mode="eval").body
        self._put_at(node, edit.place)
        links: list[ast.Call] = []
        while isinstance(node, ast.Call):
            links.insert(0, node)
            node = _method(node).value
        return links

    def _put_at(self, tree: ast.expr, place: Place) -> None:
        for node in ast.walk(tree):
            if isinstance(node, ast.expr):
                ast.copy_location(node, self.calls[place])
                self.source.places[node] = place


def _method(call: ast.Call) -> ast.Attribute:
    assert isinstance(call.func, ast.Attribute)
    return call.func
