"""Why a strategy cannot be tabulated."""

from games.errors import InputError


class Untabulable(InputError):
    """The message completes "the strategy ...". On `auto`, the run carries on in `loop`."""
