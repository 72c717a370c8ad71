"""Imports of the base's tests that no longer resolve, in Python and JavaScript.

What is private and has moved is imported from its new place. A name that is gone is bound to a stub which raises when
it is used, so that the file still loads and its other tests still run.
"""

import json
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from veridelta.app.source.adaptation import edits
from veridelta.app.source.adaptation.product_change import ProductChange
from veridelta.app.source.adaptation.unused import Restored
from veridelta.app.source.code import PYTHON, SCRIPT, module_name, suffix, words_in
from veridelta.app.source.languages import language_of, parse
from veridelta.app.source.languages.base import EVERYTHING, Import

STUB_MARK = "removed by the change"
_PYTHON_STUB = 'type("{}: {}", (), {{}})()'
_SCRIPT_STUB = 'new Proxy(function () {{}}, new Proxy({{}}, {{ get: () => () => {{ throw new Error("{}: {}"); }} }}))'
_REQUIRES = re.compile(rb"\A[^(]*\brequire\(")
Names = list[tuple[str, str]]


class ImportRewriter:
    def __init__(self, change: ProductChange, renamed: Mapping[str, str], restored: Restored) -> None:
        self._change, self._renamed, self._restored = change, renamed, restored
        self._old, self._new = change.old, change.new
        self.followed: set[str] = set()
        self.stubbed: dict[str, set[str]] = defaultdict(set)

    def rewritten(self, path: str, source: bytes) -> bytes:
        if suffix(path) not in PYTHON | SCRIPT:
            return source
        rewrite = self._python if suffix(path) in PYTHON else self._script
        texts = ((each, each.span.of(source).decode(errors="replace")) for each in parse(path, source).imports)
        found = [(each.span, new.encode()) for each, text in texts if (new := rewrite(path, each, text))]
        source = edits.spliced(source, found)
        return self._with_dotted_names(path, source) if suffix(path) in PYTHON else source

    @cached_property
    def _deleted(self) -> set[str]:
        return set(self._change.edited) - set(self._new.paths) - self._restored.modules

    @cached_property
    def _moved(self) -> dict[str, str]:
        """Each deleted private module, with the file that now has all of its names that tests mention."""
        found = {}
        for path in filter(self._change.is_private_module, self._deleted):
            names = {each.name for each in self._old.modules[path].definitions if not each.owner}
            homes = {self._home_of(name, path) for name in names if name in self._change.test_words} - {None}
            if len(homes) == 1 and (home := homes.pop()):
                found[path] = home
        return found

    def _home_of(self, name: str, origin: str) -> str | None:
        """The one changed file that newly defines it."""
        name = self._renamed.get(name, name)

        def defines(path: str, source: bytes | None) -> bool:
            return source is not None and any(
                each.name == name and each.container < 0 and not _REQUIRES.search(each.span.of(source))
                for each in parse(path, source).definitions
            )

        old, new = self._old.contents, self._new.contents
        alike = (path for path in self._change.arrived if language_of(path) == language_of(origin))
        homes = [path for path in alike if defines(path, new[path]) and not defines(path, old.get(path))]
        return homes[0] if len(homes) == 1 else None

    def _lacks(self, target: str, name: str) -> bool:
        """Whether the changed file surely had the name, and surely has it no more."""
        is_restored = name in self._restored.names or target in self._restored.modules
        if name == EVERYTHING or is_restored or target not in self._change.edited:
            return False
        if target in self._deleted:
            return True
        if not (now := self._new.modules.get(target)):
            return False
        was, words = self._old.modules[target], set(words_in(now.code))
        had = {each.name for each in was.definitions} | {bound for each in was.imports for _, bound in each.names}
        is_open = "__getattr__" in words or any(name == EVERYTHING for each in now.imports for name, _ in each.names)
        return name in had and name != "default" and self._renamed.get(name, name) not in words and not is_open

    def _sorted(self, path: str, target: str, names: Names) -> tuple[Names, dict[str, Names], Names]:
        """The names that stay, those that have moved by their new file, and those that are gone."""
        staying, moved, gone = Names(), defaultdict[str, Names](list), Names()
        for name, bound in names:
            is_private = name.startswith("_") or self._change.is_private_module(target)
            if not self._lacks(target, name):
                staying.append((name, bound))
            elif is_private and (home := self._home_of(name, target)):
                moved[home].append((name, bound))
                self.followed.add(f"{name} is now in {home}")
            else:
                gone.append((name, bound))
                self.stubbed[path].add(name)
        return staying, moved, gone

    def _python(self, path: str, found: Import, text: str) -> str | None:
        if not text.startswith("from"):
            return self._python_module(path, found, text)
        lines, names = [], []
        for name, bound in found.names:
            inner = self._old.imports.module(f"{found.module.removesuffix('.')}.{name}", path)
            if not inner or not self._is_gone(inner[0]):
                names.append((name, bound))
            elif home := self._follow_module(inner[0]):
                lines.append(f"import {self._dotted(home)} as {bound}")
            else:
                self.stubbed[path].add(name)
                lines.append(f"{bound} = {_PYTHON_STUB.format(STUB_MARK, name)}")
        targets = [p for p in self._old.imports.module(found.module, path)[:1] if not self._is_replaced(p)]
        staying, moved, gone = self._sorted(path, targets[0], names) if targets else (names, {}, [])
        lines += [edits.import_statement(path, self._dotted(home), each) for home, each in moved.items()]
        lines += [f"{bound} = {_PYTHON_STUB.format(STUB_MARK, name)}" for name, bound in gone]
        kept = [edits.import_statement(path, found.module, staying)] if staying else []
        return "; ".join([*kept, *lines]) if lines else None

    def _python_module(self, path: str, found: Import, text: str) -> str | None:
        """For `import shop.gone`. One that has moved is followed along with every other dotted name."""
        targets = self._old.imports.module(found.module, path)
        is_plain = text.startswith("import ") and "," not in text
        if not is_plain or not targets or targets[0] in self._moved or not self._is_gone(targets[0]):
            return None
        self.stubbed[path].add(name := module_name(targets[0]))
        package = found.module.rpartition(".")[0] if " as " not in text else ""
        stub = f"{text.split()[-1]} = {_PYTHON_STUB.format(STUB_MARK, name)}"
        return f"import {package}; {stub}" if package else stub

    def _is_gone(self, target: str) -> bool:
        return target in self._deleted and not self._is_replaced(target)

    def _is_replaced(self, target: str) -> bool:
        """A deleted file's name may lead to another, as when a module becomes a package or moves into `src/`."""
        return target in self._deleted and bool(self._new.imports.module(self._dotted(target)))

    def _follow_module(self, target: str) -> str | None:
        if home := self._moved.get(target):
            self.followed.add(f"{target} is now {home}")
        return home

    def _dotted(self, path: str) -> str:
        """A Python file's full name, from the folder that holds its outermost package."""
        project = self._new if path in self._new.paths else self._old
        parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
        is_package = (f"{'/'.join(parts[:length])}/__init__.py" in project.paths for length in range(1, len(parts) + 1))
        start = next((at for at, holds in enumerate(is_package) if holds), int(parts[0] == "src"))
        return ".".join(parts[start:])

    def _with_dotted_names(self, path: str, source: bytes) -> bytes:
        """Such as `import shop._old`, `patch("shop._old.rate")`, and `cart._sum` if that has left `cart`."""
        for old, new in self._dotted_moves(path):
            source, count = re.subn(rb"(?<![\w.])%b\b" % re.escape(old).encode(), new.encode(), source)
            if count and old in self._moved_by_name:
                self._follow_module(self._moved_by_name[old])
        return source

    @cached_property
    def _moved_by_name(self) -> dict[str, str]:
        return {self._dotted(path): path for path in self._moved if suffix(path) in PYTHON and self._is_gone(path)}

    def _dotted_moves(self, path: str) -> Iterator[tuple[str, str]]:
        yield from ((name, self._dotted(self._moved[old])) for name, old in self._moved_by_name.items())
        code = self._old.code[path]
        for target in sorted(self._old.imports.of(path).intersection(self._change.edited) - self._deleted):
            for owner in (self._dotted(target), module_name(target)):
                for name in set(re.findall(rf"(?<![\w.'\"]){re.escape(owner)}\.(_\w+)", code)):
                    if self._lacks(target, name) and (home := self._home_of(name, target)):
                        self.followed.add(f"{name} is now in {home}")
                        yield f"{owner}.{name}", f"__import__('importlib').import_module('{self._dotted(home)}').{name}"

    def _script(self, path: str, found: Import, text: str) -> str | None:
        targets = self._old.imports.files(path, [found])
        if len(targets) != 1 or ((target := targets.pop()) in self._deleted and self._new.imports.files(path, [found])):
            return None
        if home := self._follow_module(target):
            return text.replace(found.module, _specifier(path, home, found.module))
        staying, moved, gone = self._sorted(path, target, list(found.names))
        stubs = [(name, bound, _SCRIPT_STUB.format(STUB_MARK, name)) for name, bound in gone]
        homes = {_specifier(path, home, found.module): names for home, names in moved.items()}
        if not stubs and not homes:
            return None
        if text.startswith("require"):
            members = [f"{name}: require({json.dumps(home)}).{name}" for home in homes for name, _ in homes[home]]
            members += [f"{name}: {stub}" for name, _, stub in stubs]
            return f"({{ {', '.join([f'...{text}'] * bool(staying) + members)} }})"
        if not re.match(r"import\s(?!\s*type\b)", text):
            self.stubbed[path] -= {name for name, _ in gone}
            return None
        groups = {found.module: staying, **homes}
        lines = [edits.import_statement(path, module, names) for module, names in groups.items() if names]
        return "; ".join([*lines, *(f"const {bound} = {stub}" for _, bound, stub in stubs)]) + ";"


def _specifier(importer: str, target: str, like: str) -> str:
    """It ends as the specifier that it is `like` does, since the runner may want `.js` for a `.ts` file, or nothing."""
    ending = suffix(like) if suffix(like) in SCRIPT else ""
    kept = target if suffix(target) in (".js", ".cjs", ".mjs") else target.removesuffix(suffix(target)) + ending
    relative = posixpath.relpath(f"/{kept}", f"/{posixpath.dirname(importer)}")
    return relative if relative.startswith("../") else f"./{relative}"
