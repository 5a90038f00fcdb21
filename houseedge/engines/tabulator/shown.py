"""What the tabulator shows a strategy: a read of any copy counts as a read of the original."""

import copy
from typing import Self

from agents import strategy


class _OneRecordOfReads:
    __slots__ = ()

    def __deepcopy__(self, memo: object) -> Self:
        return copy.copy(self)


class View(_OneRecordOfReads, strategy.View):
    __slots__ = ()


class Result(_OneRecordOfReads, strategy.Result):
    __slots__ = ()
