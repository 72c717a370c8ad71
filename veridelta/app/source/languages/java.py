"""Java. Maven fixes where tests live, so its imports need not be followed."""

from collections.abc import Iterator

from tree_sitter import Node

from veridelta.app.source.languages.base import EVERYTHING, Import
from veridelta.app.source.languages.syntax import Captures, Grammar, span, text

SUFFIXES = frozenset({".java"})
Resolver = None
_PATTERNS = """
[(line_comment) (block_comment)] @comment
(import_declaration [(identifier) (scoped_identifier)] @module) @import
(method_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @function
[(class_declaration name: (_) @name body: (_) @body)
 (interface_declaration name: (_) @name body: (_) @body)
 (enum_declaration name: (_) @name body: (_) @body)
 (record_declaration name: (_) @name body: (_) @body)] @class
(field_declaration declarator: (variable_declarator name: (_) @name)) @value
"""


def _imports(captures: Captures) -> Iterator[Import]:
    node = captures["import"][0]
    names = [(EVERYTHING, EVERYTHING) for child in node.children if child.type == "asterisk"]
    yield Import(text(captures["module"][0]), names, span(node))


def _is_private(_: str, node: Node) -> bool:
    """A member of an interface is public without saying so."""
    modifiers = {each.type for child in node.children if child.type == "modifiers" for each in child.children}
    if node.parent and node.parent.type == "interface_body":
        return "private" in modifiers
    return modifiers.isdisjoint(("public", "protected"))


_GRAMMAR = Grammar("tree_sitter_java:language", _PATTERNS, _imports, _is_private)


def grammar(suffix: str) -> Grammar:
    return _GRAMMAR
