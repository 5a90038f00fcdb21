"""Every situation that a session may be in, side by side, each with its probability."""

from collections.abc import Sequence

import attrs
import numpy as np

from houseedge.stats.columns import Array

ENDING_BITS, COPY_SHIFT = 3, 32
ENDING_MASK = (1 << ENDING_BITS) - 1
NODE_MASK = (1 << COPY_SHIFT - ENDING_BITS) - 1


@attrs.frozen
class StateDistribution:
    """A *place* packs, from its low bits up: the ending, if the session has one and is playing
    out its bets; the node; and which of several independent copies of the distribution this is.

    Nets are in chips: int64, or Python integers once those could wrap.
    """

    places: Array
    nets: Array
    mass: Array

    @classmethod
    def at_start(cls, copies: int = 1) -> "StateDistribution":
        return cls(np.arange(copies) << COPY_SHIFT, np.zeros(copies, np.int64), np.ones(copies))

    @classmethod
    def joined(cls, distributions: Sequence["StateDistribution"]) -> "StateDistribution":
        parts = [(each.places, each.nets, each.mass) for each in (cls.at_start(0), *distributions)]
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def size(self) -> int:
        return len(self.places)

    @property
    def nodes(self) -> Array:
        return self.places >> ENDING_BITS & NODE_MASK

    @property
    def endings(self) -> Array:
        return self.places & ENDING_MASK

    @property
    def copies(self) -> Array:
        return self.places >> COPY_SHIFT

    def only(self, chosen: Array) -> "StateDistribution":
        return StateDistribution(self.places[chosen], self.nets[chosen], self.mass[chosen])

    def merged(self) -> "StateDistribution":
        """With equal situations added together, in order of place and then of net."""
        if self.size < 2:
            return self
        ordered = self.only(self._order())
        places, nets, mass = ordered.places, ordered.nets, ordered.mass
        first = np.ones(self.size, bool)
        first[1:] = (places[1:] != places[:-1]) | (nets[1:] != nets[:-1])
        starts = np.flatnonzero(first)
        return StateDistribution(places[starts], nets[starts], np.add.reduceat(mass, starts))

    def _order(self) -> Array:
        least = int(self.nets.min())
        span = int(self.nets.max()) - least + 1
        # Closing the gap below the copy's bits lets most distributions sort on a single key.
        within = self.places & (1 << COPY_SHIFT) - 1
        places = self.copies * (int(within.max()) + 1) + within
        if span * (int(places.max()) + 1) < 2**63:
            offsets = (self.nets - least).astype(np.int64, copy=False)
            return np.argsort(places * span + offsets, kind="stable")
        order = np.argsort(self.nets, kind="stable")
        return order[np.argsort(places[order], kind="stable")]
