import ast
from importlib.util import resolve_name
from pathlib import Path

import spacy_morphseg

PACKAGE = Path(spacy_morphseg.__file__).parent

# As in docs/architecture.md. A part may import only those that come after it.
ORDER = """
    __main__ cli pipeline hf workflows training evaluation segmenter storage model backends labeling data
    word_pairs metrics analysis display text cache files arrays compiled garbage progress errors __init__
""".split()  # noqa: SIM905


def imported_parts(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        for name in names:
            if name.startswith("spacy_morphseg."):
                yield name.split(".")[1].replace("__version__", "__init__")


def test_imports_point_one_way():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {part}"
        for path in set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"}
        for part in imported_parts(path)
        if ORDER.index(part) < ORDER.index(path.relative_to(PACKAGE).parts[0].removesuffix(".py"))
    ]
    assert upward == []


def test_every_public_name_loads_and_hides_no_module():
    for name in spacy_morphseg.__all__:
        assert getattr(spacy_morphseg, name).__name__ == name
        assert name not in ORDER
