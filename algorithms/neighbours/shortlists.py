"""The exact kNN vote at every pixel, by narrowing down each tile's possible neighbours.

Within a tile, distances differ from those at its centre by a bounded amount. So some points are among the k
nearest at every pixel (their votes are banked), most are at none (they are dropped), and a shortlist is left.
A tile whose outcome the shortlist cannot change is filled. Any other is quartered, and the quarters inherit
its shortlist. In the smallest tiles the few points left are ranked at each pixel.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, runs, smallest_of_runs, starts_of
from ..work import Work
from .metrics import Metric
from .tiles import SAFETY, SMALLEST, Tiling
from .voting import outcomes

MOST_PAIRS = 30_000
"""Keeps the working arrays in the processor's cache."""
WIDTHS = np.array([2, 3, 4, 6, 8, 12, 16, 24, 32, 48])
"""Shortlists are padded to one of these lengths for ranking. Longer ones go to the KD-tree."""
QUARTERS = np.array([[0, 1, 0, 1], [0, 0, 1, 1]])


@dataclass(frozen=True, eq=False)
class Shortlists:
    side: int
    tiles: Array
    banked: Array
    """Votes shaped [class, tile]."""
    sizes: Array
    members: Array
    """The shortlists end to end, each in ascending order."""

    def pick(self, which: Array) -> "Shortlists":
        sizes = self.sizes[which]
        members = self.members[runs(starts_of(self.sizes)[which], sizes)]
        return Shortlists(self.side, self.tiles[:, which], self.banked[:, which], sizes, members)

    def halves(self) -> list["Shortlists"]:
        middle = len(self.sizes) // 2
        split = self.sizes[:middle].sum()
        return [
            Shortlists(self.side, self.tiles[:, tiles], self.banked[:, tiles], self.sizes[tiles], self.members[at])
            for tiles, at in ((slice(middle), slice(split)), (slice(middle, None), slice(split, None)))
        ]


class Narrower:
    def __init__(self, tiling: Tiling, points: Array, labels: Array, classes: int, k: int, metric: Metric):
        self.tiling = tiling
        self.x, self.y = np.ascontiguousarray(points.T)
        self.labels = labels
        self.classes = classes
        self.k = k
        self.metric = metric
        self.vote_type = np.int8 if k < 128 else np.int16

    def whole(self, tiles: Array, side: int, sizes: Array, members: Array) -> Shortlists:
        """Tiles with nothing banked, whose lists hold every point that can be a neighbour."""
        return Shortlists(side, tiles, np.zeros((self.classes, len(sizes)), np.int32), sizes, members)

    def fill(self, waiting: list[Shortlists], ask: Callable[[Array], Array], batch: int) -> Work[None]:
        while waiting:
            lists = waiting.pop()
            if not len(lists.sizes):
                continue
            longest = WIDTHS[-1] * (lists.side // SMALLEST) ** 2
            if lists.sizes.max() > longest:
                yield from self.tiling.fill_each(lists.tiles[:, lists.sizes > longest], lists.side, ask, batch)
                waiting.append(lists.pick(np.flatnonzero(lists.sizes <= longest)))
            elif len(lists.members) > MOST_PAIRS and len(lists.sizes) > 1:
                waiting += lists.halves()
            elif lists.side > SMALLEST:
                waiting.append(self._quartered(lists))
            else:
                self._rank_pixels(lists)
            yield self.tiling.progress

    def _quartered(self, lists: Shortlists) -> Shortlists:
        """Fills the quarters that are settled and returns the others."""
        side, sizes, count = lists.side // 2, lists.sizes, len(lists.sizes)
        starts, owner = starts_of(sizes), np.repeat(np.arange(count), sizes)
        x, y = self.x.take(lists.members), self.y.take(lists.members)
        (xs, ys), _ = self.tiling.middles(side)
        across = self.metric.term(xs.reshape(-1, 2).T.take(lists.tiles[0].take(owner), axis=1) - x)
        up = self.metric.term(ys.reshape(-1, 2).T.take(lists.tiles[1].take(owner), axis=1) - y)
        keys = self.metric.join(across[None], up[:, None]).reshape(4, -1)

        seats = self.k - lists.banked.sum(axis=0, dtype=np.int32)
        tiles = 2 * lists.tiles[:, None] + QUARTERS[:, :, None]
        lows, highs = ([end.reduceat(axis, starts) for axis in (x, y)] for end in (np.minimum, np.maximum))
        drift = self.tiling.drift(tiles, side, self.metric, lows, highs)
        slots = self.labels.take(lists.members) * (4 * count) + owner + np.arange(0, 4 * count, count)[:, None]

        def votes_of(chosen: Array) -> Array:
            votes = np.bincount(slots.take(chosen), minlength=self.classes * 4 * count)
            return votes.astype(np.int32).reshape(self.classes, 4, count)

        if self.k == 1:
            last_in = np.minimum.reduceat(keys, starts, axis=1)
        else:
            last_in, first_out = self._around_the_cut(keys, sizes, seats)
        undecided = keys <= self.tiling.outer_limit(last_in, side, self.metric, drift).take(owner, axis=1)
        banked = np.broadcast_to(lists.banked[:, None], (self.classes, 4, count))
        if self.k > 1:
            certain = keys < self._inner_limit(first_out, side, drift).take(owner, axis=1)
            undecided ^= certain
            banked = banked + votes_of(np.flatnonzero(certain))
        banked = banked.reshape(self.classes, -1)
        listed = np.flatnonzero(undecided)
        possible = votes_of(listed).reshape(self.classes, -1)

        # However the open seats are filled, each class ends between `least` and `most`.
        sizes = possible.sum(axis=0, dtype=np.int32)
        seats = self.k - banked.sum(axis=0, dtype=np.int32)
        least = banked + np.maximum(possible - (sizes - seats), 0)
        most = banked + np.minimum(possible, seats)
        assured = least.max(axis=0)
        settled = ((most >= assured).sum(axis=0) == 1) | (least.sum(axis=0) == self.k)

        tiles = tiles.reshape(2, -1)
        done, going = np.flatnonzero(settled), np.flatnonzero(~settled)
        self.tiling.fill(tiles.take(done, axis=1), side, outcomes(least.take(done, axis=1)))
        members = np.tile(lists.members, 4).take(listed.compress(np.repeat(~settled, sizes)))
        return Shortlists(
            side,
            tiles.take(going, axis=1),
            banked.take(going, axis=1),
            sizes.take(going).astype(np.intp),
            members,
        )

    @staticmethod
    def _around_the_cut(keys: Array, sizes: Array, seats: Array) -> tuple[Array, Array]:
        """The keys just inside and just outside each list's open seats."""
        smallest = smallest_of_runs(keys, sizes, int(seats.max()) + 1)
        cuts, smallest = np.arange(len(sizes)) * smallest.shape[2] + seats, smallest.reshape(len(keys), -1)
        return smallest.take(cuts - 1, axis=1), smallest.take(cuts, axis=1)

    def _inner_limit(self, first_out: Array, side: int, drift: Array) -> Array:
        """A point whose key at the centre is below this is a neighbour everywhere in the tile."""
        first_out = first_out / SAFETY
        reach = self.metric.length(first_out) - 2 * self.tiling.radius(side, self.metric)
        return np.maximum(self.metric.term(np.maximum(reach, 0)), first_out - drift)

    def _rank_pixels(self, lists: Shortlists) -> None:
        starts = starts_of(lists.sizes)
        groups = np.searchsorted(WIDTHS, lists.sizes)
        classes = np.arange(self.classes)[:, None, None]
        for group in np.flatnonzero(np.bincount(groups)):
            which, width = np.flatnonzero(groups == group), WIDTHS[group]
            slots, tiles = np.arange(width)[:, None], lists.tiles.take(which, axis=1)
            members = lists.members.take(starts[which] + slots, mode="clip")
            x = np.where(slots < lists.sizes[which], self.x.take(members), np.inf)
            xs, ys = self.tiling.pixel_axes(tiles)
            across = self.metric.term(x[:, None] - xs)
            up = self.metric.term(self.y.take(members)[:, None] - ys)
            keys = self.metric.join(across[:, None], up[:, :, None]).reshape(width, -1)

            # Members are in row order, so on equal keys the earlier one goes ahead.
            ranks = np.zeros(keys.shape, np.int8)
            for slot in range(1, width):
                behind = (keys[:slot] > keys[slot]).view(np.int8)
                ranks[:slot] += behind
                ranks[slot] = slot - behind.sum(axis=0, dtype=np.int8)

            banked = lists.banked.take(which, axis=1).astype(self.vote_type)
            seats = (self.k - banked.sum(axis=0)).astype(np.int8)
            seated = ranks.reshape(width, SMALLEST**2, -1) < seats
            ballots = seated & (self.labels.take(members) == classes)[:, :, None]
            votes = ballots.view(np.int8).sum(axis=1, dtype=self.vote_type) + banked[:, None]
            self.tiling.fill_pixels(tiles, outcomes(votes).T)
