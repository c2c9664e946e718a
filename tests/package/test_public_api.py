"""Every public name and signature, so that a break shows as a diff.

`python -m tests.package.test_public_api` records them again.
"""

import ast
import enum
import importlib
import inspect
import re
import subprocess
import sys
from pathlib import Path

import attrs
import typer

import queens
from queens.cli._commands import app

# Users get these, and never build them, so their constructors are no promise.
MADE_BY_THE_LIBRARY = {"GameState", "PlayerView", "Holding", "Bot", "QueensEnv", "SingleAgentEnv"}
MADE_BY_THE_LIBRARY |= {"Record", "Duel", "Difference", "RuleUsage"}
RECORD = Path(__file__).with_name("public_api.txt")
SOURCE = Path(queens.__file__).parent
MODULES = ["queens", *sorted(f"queens.{p.parent.name}" for p in SOURCE.glob("[a-z]*/__init__.py"))]
MODULES += ["queens.demands", "queens.tables"]


def signature(function):
    found = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in found.parameters.values()]
    return str(inspect.Signature(bare))


def describe(name, thing):
    if not inspect.isclass(thing):
        yield name + (
            signature(thing)
            if inspect.isfunction(thing)
            else f" = {re.sub(r'queens[.a-z_]*', '', str(thing))}"
        )
        return
    bases = [
        base.__name__
        for base in thing.__mro__[1:]
        if base.__name__ in (*queens.__all__, "ValueError", "str", "Statistics")
    ]
    yield f"class {name}({', '.join(bases)})"
    if issubclass(thing, enum.Enum):
        yield from (f"{name}.{member.name} = {member.value!r}" for member in thing)
        return
    if name.rpartition(".")[2] not in MADE_BY_THE_LIBRARY and inspect.isfunction(thing.__init__):
        yield f"{name}{signature(thing)}"
    own = [cls for cls in thing.__mro__ if cls.__module__.startswith("queens")]
    members = {member for cls in own for member in (*vars(cls), *inspect.get_annotations(cls))}
    members |= set(attrs.fields_dict(thing) if attrs.has(thing) else ())
    for member in sorted(m for m in members if not m.startswith("_")):
        value = getattr(thing, member, None)
        yield f"{name}.{member}{signature(value) if inspect.isfunction(value) else ''}"


def public_api():
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            yield from describe(f"{module.__name__}.{name}", getattr(module, name))
    for name, command in typer.main.get_command(app).commands.items():
        yield f"queens {name} {' '.join(word for p in command.params for word in p.opts)}"


def test_the_public_api_is_as_recorded():
    assert list(public_api()) == RECORD.read_text().splitlines()


def test_the_reference_has_every_public_name():
    reference = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
    assert {*queens.__all__, *MODULES} <= set(re.findall(r":: ([\w.]+)", reference))


def test_importing_queens_loads_attrs_and_nothing_else_from_outside():
    code = (
        "import sys; old = set(sys.modules); from queens import *; print(*set(sys.modules) - old)"
    )
    loaded = {
        name.split(".")[0]
        for name in subprocess.check_output([sys.executable, "-c", code], text=True).split()
    }
    assert loaded - sys.stdlib_module_names == {"queens", "attr", "attrs"}


def test_the_command_plays_through_the_public_api():
    files = SOURCE.glob("cli/*.py")
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    private = {name for name in imported if "._" in name and not name.startswith("queens.cli")}
    assert private == {
        "queens._model.errors",
        "queens._model.text",
        "queens.bots._bot",
        "queens.formats._text",
        "queens.render._python",  # A variant as a title.
        "queens.simulation._reports",  # The sums of what `records` has played.
        "queens.testing._check_variant",
    }


if __name__ == "__main__":
    RECORD.write_text("\n".join(public_api()) + "\n")
