import ast
import os
import subprocess
import sys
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


def test_the_dashboard_takes_arrows_memory_from_the_system():
    code = "import estimation.dashboard.server, pyarrow\n"
    code += "print(pyarrow.default_memory_pool().backend_name)"
    others = {name: value for name, value in os.environ.items() if "ARROW" not in name}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=others, text=True)
    assert said.strip() == "system"
