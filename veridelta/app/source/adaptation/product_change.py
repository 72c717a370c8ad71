"""What a change does to the names of the product, and which of them no user can see."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property

from veridelta.app.source.code import PYTHON, SCRIPT, strings_in, suffix, words_in
from veridelta.app.source.languages import parse
from veridelta.app.source.languages.base import EVERYTHING, Definition
from veridelta.app.source.manifests import entries_of, member, package_of, texts_within
from veridelta.app.source.names import is_tooling
from veridelta.app.source.project import Project, folder_of

_PRIVATE_PATH = re.compile(r"(^|/)(_(?!_)|internal/)")
_BUILT_SCRIPT = re.compile(r"(\.(cjs|esm?|umd|min|modern))*\.[cm]?js$")
# `export { a }`, and a name that stands alone after `exports.b =`, `export const b =` or `export default`.
_EXPORTS = re.compile(r"\bexport\s*+\{[^{}]*+|\bexport(?:s[\w.]*+ *+=| default| \w++ \w++ =) *+[\w$.]++(?! *+[(=])")


class Mentions:
    """How often some files' code has a word. Only the files that have it are parsed."""

    def __init__(self, project: Project, paths: Collection[str], less: Mapping[str, int] = {}) -> None:
        self._project, self._paths, self._less = project, paths, less
        self._counts: dict[str, int] = {}
        self._words_of = cache(lambda path: _words(project, [path]))

    def __getitem__(self, word: str) -> int:
        if word not in self._counts:
            found = sum(self._words_of(path)[word] for path in self._project.code_naming([word], self._paths))
            self._counts[word] = max(0, found - self._less.get(word, 0))
        return self._counts[word]

    def __contains__(self, word: str) -> bool:
        return self[word] > 0


class ProductChange:
    def __init__(self, old: Project, new: Project, product: set[str], tests: Collection[str]) -> None:
        self.old, self.new, self._product, self._test_side = old, new, product, tests
        self.edited = sorted(product & old.code.keys())
        """The base's source files that the change edits or deletes."""
        self.arrived = sorted(product & new.code.keys())
        """The source files that it edits or adds."""

    @cached_property
    def tests(self) -> set[str]:
        return self.old.code.keys() & set(self._test_side)

    @cached_property
    def changed_tests(self) -> list[str]:
        """Those of `tests` that the change edits or deletes."""
        changed = (path for path in self.old.code if self.old.contents[path] != self.new.contents.get(path))
        return sorted(path for path in changed if path in self._test_side)

    @property
    def keeps_every_word(self) -> bool:
        """Whether each of the base's files is still there, with every word that it had."""
        old, new = self.old, self.new
        return all(p in new.code and _words(old, [p]).keys() <= _words(new, [p]).keys() for p in self.edited)

    @cached_property
    def old_product(self) -> set[str]:
        return self.old.code.keys() - self.tests

    @cached_property
    def new_product(self) -> set[str]:
        return (self.old_product - self._product) | set(self.arrived)

    @cached_property
    def old_words(self) -> Mentions:
        """How often the base's whole product has each, outside the inline tests of its changed files."""
        return Mentions(self.old, self.old_product, self._inline_words)

    @cached_property
    def new_words(self) -> Mentions:
        return Mentions(self.new, self.new_product)

    @cached_property
    def test_words(self) -> Counter[str]:
        return _words(self.old, self.tests) + self._inline_words

    @cached_property
    def _inline_words(self) -> Counter[str]:
        blocks = ((path, each) for path in self.edited for each in self.old.modules[path].inline_tests)
        sources = ((path, each.span.of(self.old.contents[path])) for path, each in blocks if each.kind == "block")
        return Counter(word for path, source in sources for word in words_in(parse(path, source).code))

    @cached_property
    def vanished(self) -> set[str]:
        """Words that the changed files no longer have."""
        return _words(self.old, self.edited).keys() - _words(self.new, self.arrived).keys()

    @cached_property
    def appeared(self) -> set[str]:
        return _words(self.new, self.arrived).keys() - _words(self.old, self.edited).keys()

    @cached_property
    def removed_names(self) -> set[str]:
        """Those that tests mention. If the product still does, a failure may be the product's own."""
        gone = (name for name in self.vanished & self.definitions.keys() if name in self.test_words)
        return {name for name in gone if name not in self.new_words}

    @cached_property
    def definitions(self) -> dict[str, list[tuple[str, Definition]]]:
        """Those of the base's changed files, by name."""
        found: dict[str, list[tuple[str, Definition]]] = {}
        for path in self.edited:
            for each in self.old.modules[path].definitions:
                found.setdefault(each.name, []).append((path, each))
        return found

    def is_private(self, name: str) -> bool:
        """A word in a string, or the key of an object, may be data that users see."""
        homes = self.definitions.get(name, [])
        if name in self._in_strings or any(each.is_listed and each.owner for _, each in homes):
            return False
        if name.startswith("_"):  # One such as `_repr_html_` is called from outside.
            return not name.endswith("_") and not any(_is_key(self.old, path, each) for path, each in homes)
        return bool(homes) and all(each.is_private or self._is_unexported(path, each) for path, each in homes)

    def is_private_module(self, path: str) -> bool:
        return bool(_PRIVATE_PATH.search(path)) or path in self._behind_entries

    def _is_unexported(self, path: str, definition: Definition) -> bool:
        if definition.owner or suffix(path) not in PYTHON | SCRIPT or path in self._offered:
            return False
        name = definition.name
        offering = self.old.code_naming([name], self._offered)
        return not any(name in words_in(text) for each in offering for text in self._exports_of(each))

    @cached_property
    def _in_strings(self) -> set[str]:
        return {word for path in self.edited for text in strings_in(self.old.code[path]) for word in words_in(text)}

    @cached_property
    def _offered(self) -> set[str]:
        """Public modules, and the private ones whose every name one of them passes on."""
        return self._with_passed_on(path for path in self.old_product if not self.is_private_module(path))

    def _exports_of(self, path: str) -> list[str]:
        """What a public module passes on by name. One that only imports a name uses it."""
        module = self.old.modules[path]
        if path.endswith("__init__.py"):
            return [module.code]
        if suffix(path) in PYTHON:
            again = (name for each in module.imports for name, _ in each.names if f"{name} as {name}" in module.code)
            return [*again, *(strings_in(module.code) if "__all__" in module.code else ())]
        members = (each for each in module.definitions if each.is_listed and each.kind == "value")
        texts = (each.span.of(self.old.contents[path]).decode(errors="replace") for each in members)
        return [*_EXPORTS.findall(module.code), *texts]

    def _with_passed_on(self, paths: Iterable[str]) -> set[str]:
        reached = {path for path in paths if not is_tooling(path)}
        frontier = self.old.imports.possible_importers(self.old.code.keys() - reached, reached)
        while frontier := {each for path in frontier for each in self._taken_whole(path)} - reached:
            reached |= frontier
        return reached

    def _taken_whole(self, path: str) -> Iterator[str]:
        for each in self.old.modules[path].imports:
            if any(name == EVERYTHING for name, _ in each.names) or (not each.names and suffix(path) in SCRIPT):
                yield from self.old.imports.files(path, [each]) & self.old.code.keys()

    @cached_property
    def _behind_entries(self) -> set[str]:
        """The modules of a Node package that its entries use, and that its manifest does not offer."""
        old = self.old
        entries = {file for path in old.manifests if path.endswith(".json") for file in _entry_sources(old, path)}
        entries &= self.old_product
        return (old.imports.reached_from(entries) & self.old_product) - self._with_passed_on(entries)


def _entry_sources(project: Project, manifest: str) -> list[str]:
    """Empty if they are not all known, since any module may then be one."""
    package, folder = package_of(project.manifests[manifest]), folder_of(manifest)
    if any("*" in target or target.endswith("/") for target in texts_within(member(package, "exports"))):
        return []
    sources = {target: _source_of(project, folder, target) for target in entries_of(package)}
    is_known = all(files for target, files in sources.items() if _BUILT_SCRIPT.search(target))
    return [file for files in sources.values() for file in files] if is_known else []


def _source_of(project: Project, folder: str, target: str) -> list[str]:
    """An entry that git does not hold is built, such as `dist/esm/index.mjs` from `src/index.ts`."""
    parts = _BUILT_SCRIPT.sub("", posixpath.normpath(target)).split("/")
    guesses = (home + "/".join(parts[start:]) for start in range(1, len(parts)) for home in ("src/", ""))
    return next(filter(None, (project.imports.script(folder + each) for each in (target, *guesses))), [])


def _words(project: Project, paths: Iterable[str]) -> Counter[str]:
    return Counter(word for path in paths for word in words_in(project.code[path]))


def _is_key(project: Project, path: str, definition: Definition) -> bool:
    """Such as `_id: 7`."""
    is_shorthand = definition.span.of(project.contents[path]) == definition.name.encode()
    return definition.is_listed and definition.kind == "value" and not is_shorthand
