"""Tells a user's own code from ours and from installed libraries."""

import sys

from agents.asking import OURS


def is_library(package: str) -> bool:
    """Whether a top-level package is part of Python, or was installed beside it."""
    module = sys.modules.get(package)
    places = [getattr(module, "__file__", None) or "", *getattr(module, "__path__", ())]
    installed = any("site-packages" in place or "dist-packages" in place for place in places)
    return package not in ("scenarios", "__main__") and (
        package in sys.stdlib_module_names or installed
    )


def is_users(module: str) -> bool:
    """Whether an imported module is Python source that the user wrote."""
    package = module.partition(".")[0]
    if package in OURS or package.startswith("_sysconfigdata") or is_library(package):
        return False
    return str(getattr(sys.modules[module], "__file__", "")).endswith(".py")
