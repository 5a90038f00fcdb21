"""What a page offers to choose from."""

from typing import Any

from houseedge.lab.jobs import Workspace


def start(_: Any, workspace: Workspace) -> dict[str, Any]:
    file = workspace.file and {"name": workspace.file.name, "kind": workspace.kind}
    return {"shared": workspace.shared, "file": file}
