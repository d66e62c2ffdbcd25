"""The shape of the import graph, read from the source. Imports inside functions and under TYPE_CHECKING count."""

import ast
from collections import deque
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]
METHODS = [f"algorithms.{name}" for name in ("data", "tables", "neighbours", "trees", "maps", "evaluation")]
QT = ["PySide6", "shiboken6", "pyqtgraph", "PyQt5", "PyQt6", "pytestqt"]


def within(module, *packages):
    return any(module == package or module.startswith(f"{package}.") for package in packages)


def statements(node, is_deferred=False):
    """Each import statement, and whether it waits for a function to be called."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import | ast.ImportFrom):
            yield child, is_deferred
        yield from statements(child, is_deferred or isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef))


def read_imports(root):
    """(importer, imported, whether it is deferred) for every import in the project."""
    paths = [
        *root.glob("main.py"),
        *(p for top in ("algorithms", "gui", "resources") for p in root.glob(f"{top}/**/*.py")),
    ]
    modules = {".".join(p.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): p for p in sorted(paths)}
    for module, path in modules.items():
        package = ".".join(path.relative_to(root).parent.parts)
        for statement, is_deferred in statements(ast.parse(path.read_text("utf-8"))):
            for alias in statement.names:
                imported = alias.name
                if isinstance(statement, ast.ImportFrom):
                    source = resolve_name("." * statement.level + (statement.module or ""), package)
                    imported = f"{source}.{alias.name}" if f"{source}.{alias.name}" in modules else source
                yield module, imported, is_deferred


def graph_of(imports):
    """Importing a module also runs its packages, apart from those that the importer is already inside."""
    graph = {}
    for importer, imported, _ in imports:
        packages = [imported.rsplit(".", depth)[0] for depth in range(1, imported.count(".") + 1)]
        graph.setdefault(importer, set()).update([imported], (p for p in packages if not within(importer, p)))
    return graph


def shortest_chain(graph, start, is_goal):
    chains, seen = deque([[start]]), set()
    while chains:
        chain = chains.popleft()
        for module in sorted(graph.get(chain[-1], set()) - seen):
            if is_goal(module):
                return [*chain, module]
            seen.add(module)
            chains.append([*chain, module])
    return []


def circles(graph):
    """The shortest circle through each module that lies on one."""
    found = {frozenset(chain): chain for module in graph if (chain := shortest_chain(graph, module, module.__eq__))}
    return sorted(" → ".join(chain) for chain in found.values())


IMPORTS = list(read_imports(ROOT))
GRAPH = graph_of(IMPORTS)


def test_there_are_no_import_circles():
    found = circles(GRAPH)
    assert len(GRAPH) > 50 and not found, "\n".join(found)


def test_no_method_imports_narration_even_through_another_module():
    methods = [module for module in GRAPH if within(module, *METHODS)]
    chains = [shortest_chain(GRAPH, module, lambda each: within(each, "algorithms.narration")) for module in methods]
    found = [" → ".join(chain) for chain in chains if chain]
    assert methods and not found, "\n".join(found)


def test_only_the_desktop_imports_qt():
    found = {
        f"{importer} → {imported}"
        for importer, imported, is_deferred in IMPORTS
        if within(imported, *QT, "gui.desktop")
        and not within(importer, "gui.desktop")
        # These two open the window, and reach for it only when asked to.
        and not (importer in ("main", "gui") and is_deferred and within(imported, "gui.desktop"))
    }
    assert not found, "\n".join(sorted(found))


def test_hidden_circles_are_seen(tmp_path):
    sources = {
        "__init__": "from .a import f",
        "a": "def f():\n    from . import b",
        "b": "if TYPE_CHECKING:\n    import gui.inner.c",
        "inner/__init__": "from ..a import f",
        "inner/c": "from . import d",
        "inner/d": "import json",
    }
    (tmp_path / "gui" / "inner").mkdir(parents=True)
    for name, source in sources.items():
        (tmp_path / "gui" / f"{name}.py").write_text(source)
    (circle,) = circles(graph_of(read_imports(tmp_path)))
    assert set(circle.split(" → ")) == {"gui.a", "gui.b", "gui.inner"}
