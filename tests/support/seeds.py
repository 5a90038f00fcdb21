import pytest


def seeds(numbers):
    """Seeds for generated cases. The second half are marked slow: the same check, for longer."""
    half = len(numbers) // 2
    return [*numbers[:half], *(pytest.param(n, marks=pytest.mark.slow) for n in numbers[half:])]
