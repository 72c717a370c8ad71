"""Which files of a tree import which, as far as their text shows."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice

from veridelta.app.source.languages import LANGUAGES, javascript, language_of, parse, python
from veridelta.app.source.languages.base import Import, Language, Resolver
from veridelta.app.source.word_search import may_name


class Imports:
    def __init__(self, paths: Collection[str], contents: Mapping[str, bytes]) -> None:
        self._paths, self._contents = paths, contents
        self._found: dict[str, set[str]] = {}
        modules, scripts = python.Resolver(paths, contents), javascript.Resolver(paths, contents)
        self.module, self.script = modules.module, scripts.script
        self._resolvers: dict[Language | None, Resolver] = {python: modules, javascript: scripts}
        for language in LANGUAGES:
            if language.Resolver and language not in self._resolvers:
                self._resolvers[language] = language.Resolver(paths, contents)

    def of(self, path: str) -> set[str]:
        if path not in self._found:
            is_source = language_of(path) and path in self._contents
            self._found[path] = self.files(path, parse(path, self._contents[path]).imports) if is_source else set()
        return self._found[path]

    def files(self, importer: str, imports: Sequence[Import]) -> set[str]:
        resolver = self._resolvers.get(language_of(importer))
        return set(resolver.files(importer, imports)) - {importer} if resolver else set()

    def reached_from(self, starts: Iterable[str]) -> set[str]:
        return set(self._walk(set(), set(starts)))

    def reached_among(self, targets: set[str], starts: Iterable[str]) -> set[str]:
        """It parses no more once it has found them all."""
        return set(islice(filter(targets.__contains__, self._walk(set(), set(starts))), len(targets)))

    def reached_from_many(self, starts: set[str]) -> set[str]:
        """The same, for much of a project. It parses only those of `starts` that may import a file outside them."""
        return starts.union(self._walk(starts, self.possible_importers(set(self._paths) - starts, starts)))

    def possible_importers(self, targets: Collection[str], among: Iterable[str]) -> set[str]:
        """At least those that import one of `targets`. No file is parsed."""
        by_language: dict[Language | None, list[str]] = {}
        for path in filter(self._contents.__contains__, among):
            by_language.setdefault(language_of(path), []).append(path)
        found: set[str] = set()
        for language in by_language.keys() & self._resolvers.keys():
            paths, (texts, folders) = by_language[language], self._resolvers[language].clues_to(targets)
            starts = tuple(folders)
            found.update(may_name(texts, paths, self._contents), (path for path in paths if path.startswith(starts)))
        return found

    def _walk(self, known: set[str], starts: set[str]) -> Iterator[str]:
        """`starts`, and then each file that they reach and that is not `known`, the nearest first."""
        reached, waiting = known | starts, deque(starts)
        yield from starts
        while waiting:
            found = self.of(waiting.popleft()) - reached
            reached |= found
            waiting += found
            yield from found
