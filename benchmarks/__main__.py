import importlib
import sys

SECTIONS = (
    "library",
    "pooling",
    "page",
    "views",
    "lessons",
    "tables",
    "density",
    "regression",
    "classroom",
    "memory",
)

if unknown := set(sys.argv[1:]) - set(SECTIONS):
    sys.exit(f"There is no section {unknown.pop()}. The sections are: {', '.join(SECTIONS)}.")
for section in sys.argv[1:] or SECTIONS:
    print(f"\n| {section.capitalize()} | Measured |\n|---|---|", flush=True)
    for label, figure in importlib.import_module(f"benchmarks.{section}").measure():
        print(f"| {label} | {figure} |", flush=True)
