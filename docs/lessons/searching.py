"""Finding the neighbours with fewer distances, and why that gets hard among many features."""

from gui.document.model import Document
from gui.document.sources import sample_data

from .script import Scene, Script, before, by_hand, last, practising, sample, saying, using, viewing

CLUSTERED = using(sample("blobs:size=60,seed=0", 2), "branch-and-bound:leaf_size=8", query=(0.3, 0.4), regions=False)
ROUND_THE_QUERY = (-2.5, 3.0, -2.0, 2.2)
SCATTERED = by_hand(
    A=[(1, 2), (2, 1), (2, 3), (3, 2), (14, 0), (15, 1)],
    B=[(7, 5), (9, 4), (9, 6), (11, 5), (13, 1), (14, 2)],
)
TEXTBOOK = by_hand(A=[(2, 3), (5, 4), (4, 7)], B=[(9, 6), (8, 1), (7, 2)])
MOONS = sample("moons:size=64,noise=0.25,seed=0", 2)
CLEAN = sample("moons:size=200,seed=0")
WIDE = sample("two-gaussians:size=512,distance=4,features=16,seed=0", 2)
WIDE_QUERY = (-1.9, -1.0, 0.0, 0.6, 0.6, 0.1, -0.3, 1.8, -1.1, 0.5, 0.1, 1.0, 2.0, -0.5, 0.5, 0.7)
WINE = using(Document.of(sample_data("wine")), "knn:k=5,ties=nearest", mistakes=False).with_axes((6, 12))

SEARCH_STARTS = saying("Search from")
FIRST_SKIP = saying("Rule 1.*is skipped")
DESCENT_STARTS = saying("q has")

BRANCH_AND_BOUND = [
    Scene(
        "Clusters in clusters",
        CLUSTERED,
        """Measuring all 60 distances for every query is slow. So first group the points into clusters, and those
        into smaller ones. The classes play no part. Each cluster remembers its mean $M$, and its radius $r$: the
        distance from $M$ to its farthest point.

        Step through the splits. Leaf size says when to stop.""",
        until=before(SEARCH_STARTS),
        controls=("branch-and-bound.leaf_size",),
    ),
    Scene(
        "Down to a leaf",
        CLUSTERED,
        """For a query $q$, go down the tree, always into the cluster with the nearest mean. Measure the points at
        the bottom. The best distance so far is the bound $B$.

        Step until there is a circle of radius $B$ round the star. Any nearer point must be inside it.""",
        start=SEARCH_STARTS,
        until=saying("B falls"),
        extent=ROUND_THE_QUERY,
    ),
    Scene(
        "Skip a cluster",
        CLUSTERED,
        """Go back up, and test the other clusters. If $d(q, M) > B + r$, a cluster's circle does not reach the
        query's circle. None of its points can be nearer, so skip them all.

        That is Rule 1. Rule 2 skips single points of a leaf, by their own distance from $M$. Step to the first
        skipped cluster.""",
        start=saying("B falls"),
        until=FIRST_SKIP,
        extent=ROUND_THE_QUERY,
    ),
    Scene(
        "Do not stop yet",
        CLUSTERED,
        """The article behind this lesson stops here, and answers with the first cluster. We go on, because the test
        rules out only one cluster, and the class must come from the nearest point.

        Here that matters: $B$ still falls from 0.63 to 0.26, in another branch. The exact answer takes 22 distances
        in place of 60.""",
        start=FIRST_SKIP,
        extent=ROUND_THE_QUERY,
    ),
    Scene(
        "Your turn",
        practising(using(SCATTERED, "branch-and-bound:leaf_size=4", query=(5, 4))),
        """These 12 points form 3 clusters, and the query is at (5, 4). For each cluster, compare $d(q, M)$ with
        $B + r$.

        Which clusters must be visited, and which can be skipped?""",
    ),
]

APPROXIMATE = [
    Scene(
        "A kd-tree",
        using(TEXTBOOK, "kd-tree", query=(2, 4.5), regions=False),
        """A kd-tree cuts the plane into boxes. Sort the points by $x$ and cut through the median. Then cut each
        side by $y$, and so on in turn. These 6 points are the usual textbook example.

        Where will the first cut be? Decide, then step.""",
        until=before(DESCENT_STARTS),
    ),
    Scene(
        "Exact search",
        using(TEXTBOOK, "kd-tree", query=(2, 4.5), regions=False),
        """Go down to the query's box, then back up. The bound $B$ is the best distance so far. Look across a cut
        only if the circle of radius $B$ crosses it.

        The query's own box does not hold its nearest point. Step on: the search crosses $y = 4$, but skips all
        beyond $x = 7$.""",
        start=DESCENT_STARTS,
    ),
    Scene(
        "Near enough",
        using(MOONS, "approximate:epsilon=1", query=(-0.7, 0.9), regions=False),
        r"""Approximate search accepts a point up to $1 + \epsilon$ times as far as the nearest. It opens cells
        nearest first, and stops when none is within $B/(1 + \epsilon)$, the dashed circle.

        With $\epsilon = 1$ it measures 8 distances, and misses the nearest point. Set $\epsilon$ to 0: it finds it,
        with 16.""",
        controls=("approximate.epsilon",),
    ),
    Scene(
        "What it changes",
        using(MOONS, "approximate:epsilon=0", "approximate:epsilon=5"),
        r"""The promise is about distance, not class. With a large $\epsilon$, the boundary follows the edges of the
        cells in places.

        The article behind this lesson takes its cells from a decision tree, and breaks off before the stopping
        rule. We cut at medians, to keep the leaves small, and use Arya and Mount's rule.""",
        start=last,
    ),
    Scene(
        "Your turn",
        practising(using(TEXTBOOK, "kd-tree", query=(6, 7))),
        """Here is the first tree again, with the query at (6, 7). Go down to a leaf. On the way back, compare the
        distance to each cut with $B$.

        Which cuts must the search cross, and which point is nearest?""",
        start=before(DESCENT_STARTS),
    ),
]

MANY_FEATURES = [
    Scene(
        "Two features",
        using(CLEAN, "knn:k=5"),
        """Two features are enough to tell these moons apart. Step once to see the boundary: 5-NN is wrong on only
        1.1% of fresh points.

        Now imagine more features that are pure noise. They take no information away. Will they do any harm?""",
    ),
    Scene(
        "Noise",
        viewing(using(CLEAN, "knn:k=5"), "evaluate:sweep=sample.features,error=fresh,first=2"),
        """They do, because every feature counts in every distance. The noise drowns the two features that matter,
        and with 40 features in all the error is 23.4%.

        Click on the chart to set Features. The plane then shows a slice through the data.""",
        controls=("sample.features",),
    ),
    Scene(
        "Nothing is near",
        using(WIDE, "knn:k=5", query=WIDE_QUERY, regions=False, mistakes=False),
        """These 512 points have 16 features, and the plane shows two. The 5 nearest neighbours are not the points
        that look nearest, because most of each distance is out of sight.

        In the plane alone, the farthest point is 43 times as far as the nearest. With all the features it is only
        3 times. This is the curse of dimensionality.""",
        extent=(-5.5, 3.0, -3.2, 2.0),
    ),
    Scene(
        "Exact search",
        using(WIDE, "approximate:epsilon=0", query=WIDE_QUERY, regions=False),
        r"""A search can skip a cell only if it is farther away than the best point so far. When nothing is near,
        hardly any cell is.

        With $\epsilon = 0$ the search is exact. Step to the end and read Distances: it measures 496 of the 512
        points. With only the plane's two features it would measure 16.""",
        start=saying("contains q"),
        pace="start-and-end",
    ),
    Scene(
        "Approximate",
        using(WIDE, "approximate:epsilon=2", query=WIDE_QUERY, regions=False),
        r"""This is why approximate search exists. With $\epsilon = 2$ it stops after 88 distances, and here it
        still finds the nearest point.

        It often misses for other queries, but a near miss is usually of the same class. The error on fresh points
        is 6.3%, against 6.8% for exact search. Try $\epsilon$ from 0 to 3.""",
        start=saying("contains q"),
        pace="start-and-end",
        controls=("approximate.epsilon",),
    ),
    Scene(
        "Real data",
        viewing(WINE, "evaluate:show=confusion"),
        """These 178 wines have 13 features in different units. Proline reaches 1,680 while most others stay below
        10, so it decides the distances almost alone, and the regions are level bands. By cross-validation,
        5-NN gets 31.5% wrong.

        What will happen to the bands, and to the errors, when you switch on Standardise?""",
        start=last,
    ),
]

LESSONS: Script = {
    "Branch and bound": BRANCH_AND_BOUND,
    "Approximate search": APPROXIMATE,
    "Many features": MANY_FEATURES,
}
