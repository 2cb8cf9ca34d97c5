import ast
from graphlib import TopologicalSorter

from support.server import ROOT


def test_imports_point_one_way_between_files():
    """Also those inside a function, or only for a type checker."""
    files = {
        ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
        for file in (ROOT / "estimation").rglob("*.py")
    }
    graph = {
        module: {
            inner if (inner := f"{node.module}.{alias.name}") in files else node.module
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        }
        for module, file in files.items()
    }
    assert set(TopologicalSorter(graph).static_order()) >= set(files)
