"""What a Maven `pom.xml` says of its tests."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xml.dom.minidom import Element

_RUNNERS = ("maven-surefire-plugin", "maven-failsafe-plugin")
_PROPERTY = re.compile(
    r"argLine|skip(Tests|ITs)|(it\.)?test|groups|excludedGroups|enableAssertions|(maven\.test|surefire|failsafe)\.[\w.]+"
)
_REFERENCE = re.compile(r"[$@]\{([\w.-]++)\}")
# Maven's plugins read these with no reference in a pom.
_IS_THE_BUILDS = re.compile(r"^(project|maven|java)\.|version|revision", re.IGNORECASE)
Route = tuple[tuple[str, str], ...]
"""From the root to an element: each tag, with the id that tells it from its siblings."""


def with_test_settings_of(product: bytes, tests: bytes, own: Collection[str]) -> bytes:
    """`own` are further properties that belong to the tests."""
    new, old = _elements(product), _elements(tests)
    if not new or not old or _settings(new, own) == (wanted := _settings(old, own)):
        return product
    for route in _settings(new, own):
        new[route[:-1]].removeChild(new.pop(route))
    # Each comes with as much around it as the product's file lacks.
    tops = (next(route[:end] for end in range(1, len(route) + 1) if route[:end] not in new) for route in wanted)
    for top in dict.fromkeys(tops):
        new[top[:-1]].appendChild(old[top])
    return "".join(node.toxml() for node in (new[()].parentNode or new[()]).childNodes).encode()


def properties_for_tests(poms: Iterable[bytes]) -> set[str]:
    """Those that only the tests' settings refer to. A module inherits its parent's, so all poms count."""
    inside: Counter[str] = Counter()
    everywhere: Counter[str] = Counter()
    for elements in filter(None, map(_elements, poms)):
        inside.update(_REFERENCE.findall("".join(_settings(elements, ()).values())))
        everywhere.update(_REFERENCE.findall(elements[()].toxml()))
    return {name for name in inside if inside[name] == everywhere[name] and not _IS_THE_BUILDS.search(name)}


def artifact_of(pom: bytes) -> str:
    return _text_of(root, "artifactId") if (root := _elements(pom).get(())) else ""


def needed_by_tests(pom: bytes) -> set[str]:
    """The artifacts that it depends on with the scope `test`."""
    dependencies = (each for each in _elements(pom).values() if each.tagName == "dependency")
    return {_text_of(each, "artifactId") for each in dependencies if _text_of(each, "scope") == "test"}


def _elements(pom: bytes) -> dict[Route, "Element"]:
    """Empty if it does not parse, which Maven will then say."""
    from xml.dom.minidom import parseString
    from xml.parsers.expat import ExpatError

    try:
        root = parseString(pom).documentElement
        return dict(_within(root, ())) if root else {}
    except (ExpatError, LookupError, ValueError, RecursionError):
        return {}


def _within(element: "Element", route: Route) -> Iterator[tuple[Route, "Element"]]:
    yield route, element
    for child in _children(element):
        yield from _within(child, (*route, (child.tagName, _text_of(child, "id") or _text_of(child, "artifactId"))))


def _settings(elements: dict[Route, "Element"], properties: Collection[str]) -> dict[Route, str]:
    taken = (route for route in elements if _is_a_setting(route) or _property_at(route) in properties)
    return {route: "".join(elements[route].toxml().split()) for route in taken}


def _property_at(route: Route) -> str:
    """Empty if it is none."""
    tags = [tag for tag, _ in route]
    return tags[-1] if tags[-2:-1] == ["properties"] and "configuration" not in tags else ""


def _is_a_setting(route: Route) -> bool:
    tags = [tag for tag, _ in route]
    if "configuration" in tags:
        return tags.index("configuration") == len(tags) - 1 and any(name in _RUNNERS for _, name in route)
    return bool(_PROPERTY.fullmatch(name := _property_at(route))) and "version" not in name.lower()


def _children(element: "Element") -> list["Element"]:
    return [child for child in element.childNodes if child.nodeType == child.ELEMENT_NODE]


def _text_of(element: "Element", tag: str) -> str:
    named = (child for child in _children(element) if child.tagName == tag)
    return "".join(node.nodeValue or "" for child in named for node in child.childNodes).strip()
