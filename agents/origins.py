"""Tells houseedge's own code from a user's and from installed libraries.

`agents` is a namespace package, so a module's name alone does not show whose it is: openai-agents
installs into the same folder, and a user's own `agents/` folder is merged with it.
"""

import sys
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

ROOT = Path(__file__).parents[1]


@cache
def _our_agent_modules() -> frozenset[str]:
    names = {path.stem for path in (ROOT / "agents").iterdir()}
    if (ROOT / "agents" / "__init__.py").exists():  # another distribution's
        from importlib.metadata import files

        recorded = (file.parts for file in files("houseedge") or ())
        names = {Path(parts[1]).stem for parts in recorded if parts[0] == "agents"}
    return frozenset(names)


def package_name(module: str) -> str:
    """A module's top-level package, which is "houseedge" for all of our code but the scenarios."""
    package, *inner = module.split(".")
    if package == "agents" and inner:
        return "houseedge" if inner[0] in _our_agent_modules() else f"agents.{inner[0]}"
    return "houseedge" if package == "games" else package


def package_of(thing: Any) -> str:
    """Where code comes from. `__module__` can mislead: `type(...)` gives a strategy "abc"."""
    name = getattr(thing, "__module__", None)
    if isinstance(thing, ModuleType):
        name = thing.__name__
    elif isinstance(thing, FunctionType):
        name = thing.__globals__.get("__name__")
    elif isinstance(thing, type) and name in ("abc", "types"):
        name = name if getattr(sys.modules[name], thing.__name__, None) is thing else None
    return package_name(str(name or ""))


def is_ours(module: str) -> bool:
    return package_name(module) == "houseedge"


def is_our_file(file: Path) -> bool:
    inside = file.is_relative_to(ROOT)
    return inside and is_ours(".".join(file.relative_to(ROOT).parts))


def is_library(package: str) -> bool:
    """Whether a package, as `package_name` gives it, is part of Python or installed beside it."""
    module = sys.modules.get(package)
    places = [getattr(module, "__file__", None) or "", *getattr(module, "__path__", ())]
    installed = any("site-packages" in place or "dist-packages" in place for place in places)
    return package not in ("scenarios", "__main__") and (
        package in sys.stdlib_module_names or installed
    )


def is_users(module: str) -> bool:
    """Whether an imported module is Python source that the user wrote."""
    package = package_name(module)
    if package == "houseedge" or package.startswith("_sysconfigdata") or is_library(package):
        return False
    return str(getattr(sys.modules[module], "__file__", "")).endswith(".py")
