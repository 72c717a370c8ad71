"""Rust. Cargo fixes where tests live, so its imports need not be followed."""

import re
from collections.abc import Iterator
from itertools import groupby

from tree_sitter import Node

from veridelta.app.source.languages.base import Import
from veridelta.app.source.languages.syntax import Captures, Grammar, field, span, text

SUFFIXES = frozenset({".rs"})
Resolver = None
_PREFIXES = ("attribute_item", "line_comment", "block_comment")
# Helpers are often built for tests, and for a feature that lends them to other crates' tests.
_TEST_OR_ITS_FEATURE = r'\s*+(test|feature\s*+=\s*+"_*(test|mock)[^"]*+")\s*+'
_FOR_TESTS = re.compile(
    r"#\[\s*+(cfg\(\s*+(all\(([^()]*,)?\s*+)?test\s*+[,)]|(\w++::)*+test\s*+[\](]"
    rf"|cfg\(\s*+any\({_TEST_OR_ITS_FEATURE},{_TEST_OR_ITS_FEATURE}\))"
)
_PATTERNS = r"""
[(line_comment) (block_comment)] @comment
[(use_declaration) (mod_item !body)] @import
(function_item name: (_) @name parameters: (_) @parameters body: (_) @body) @function
(function_signature_item name: (_) @name parameters: (_) @parameters) @function
(impl_item type: [(type_identifier) @name (generic_type type: (_) @name)] body: (_) @body) @class
(mod_item name: (_) @name body: (_) @body) @class
(trait_item name: (_) @name body: (_) @body) @class
[(struct_item name: (_) @name) (enum_item name: (_) @name)] @class
[(const_item name: (_) @name) (static_item name: (_) @name)] @value
(attribute_item) @attribute
[(line_comment doc: (_)) (block_comment doc: (_))] @documentation
"""


def _imports(captures: Captures) -> Iterator[Import]:
    node = captures["import"][0]
    yield Import(field(node, "argument") or f"self::{field(node, 'name')}", (), span(node))


def _is_private(_: str, node: Node) -> bool:
    """What a trait declares, and what implements it, is as public as the trait."""
    holder = node.parent and node.parent.parent
    if node.type == "impl_item" or (holder and (holder.type == "trait_item" or holder.child_by_field_name("trait"))):
        return False
    return not any(child.type == "visibility_modifier" and child.text == b"pub" for child in node.children)


def _tests(matches: list[Captures]) -> Iterator[Captures]:
    for attribute in (node for each in matches for node in each.get("attribute", ())):
        item = attribute.next_named_sibling if _FOR_TESTS.match(text(attribute)) else None
        while item and item.type in _PREFIXES:
            item = item.next_named_sibling
        if item:
            yield {"block": [item]}
    comments = sorted((node for each in matches for node in each.get("documentation", ())), key=span)
    for _, numbered in groupby(enumerate(comments), lambda each: each[1].start_point[0] - each[0]):
        lines = [node for _, node in numbered]
        if any("```" in text(line) for line in lines):
            yield {"doctest": lines}


_GRAMMAR = Grammar("tree_sitter_rust:language", _PATTERNS, _imports, _is_private, prefixes=_PREFIXES, derived=_tests)


def grammar(suffix: str) -> Grammar:
    return _GRAMMAR
