"""Running the Python files that `--rules` names, to find the rules in them."""

import dataclasses
import importlib.util
import sys
import traceback
from pathlib import Path
from types import ModuleType

import attrs

from queens import QueensError, Rule
from queens.cli._files import real_path


def rule_classes(paths: list[Path] | None) -> list[type[Rule]]:
    classes: list[type[Rule]] = []
    for path in dict.fromkeys(map(real_path, paths or [])):
        found = [thing for thing in vars(_run(path)).values() if _is_a_rule(thing)]
        if not found:
            raise QueensError(
                f"{path} has no rule: a subclass of queens.Rule under @attrs.frozen or "
                "@dataclass(frozen=True)."
            )
        classes += found
    return classes


def _is_a_rule(thing: object) -> bool:
    is_class = isinstance(thing, type) and issubclass(thing, Rule)
    return is_class and (attrs.has(thing) or dataclasses.is_dataclass(thing))  # type: ignore[arg-type]


def _run(path: Path) -> ModuleType:
    if path.suffix != ".py":
        raise QueensError(f"--rules takes a Python file, not {path.name}.")
    source = path.read_bytes()
    # The file may import its neighbours.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    module = ModuleType(_name_for(path))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        place = f"{path}, line {frames[-1].lineno}" if frames else path
        raise QueensError(f"{place}: {type(error).__name__}: {error}") from None
    import cloudpickle  # Only a command with rules pays for loading it.

    # A worker process could not import the file by its name.
    cloudpickle.register_pickle_by_value(module)
    return module


def _name_for(path: Path) -> str:
    """The file's own name, unless that is another module's."""
    name = path.stem
    if name in sys.modules:
        is_free = getattr(sys.modules[name], "__file__", None) == str(path)
    else:
        found = None if "." in name else importlib.util.find_spec(name)
        is_free = found is not None and found.origin == str(path)
    return name if is_free else f"queens_rules_{len(sys.modules)}"
