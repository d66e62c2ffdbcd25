"""Keeping fewer points."""

from .script import Scene, Script, by_hand, last, practising, sample, using

OVERLAPPING = sample("two-gaussians:size=200,seed=0")
CROWD, OVERLAP = (-4.2, 4.0, -2.6, 2.8), (-3.0, 3.0, -1.8, 1.8)
APART = sample("moons:size=200,seed=2")
STRAYS = by_hand(A=[(1, 2), (2, 5), (4, 1), (5, 4), (10, 3)], B=[(3, 2), (9, 5), (9, 1), (11, 5), (13, 2)])
ROW = by_hand(A=[(1, 2), (2, 5), (4, 1), (6, 4)], B=[(9, 5), (12, 3), (10, 1), (7, 1)])

EDITING = [
    Scene(
        "Islands",
        using(OVERLAPPING, "knn:k=1"),
        """These two classes overlap. 1-NN trusts every point, so it makes islands round the strays, and is wrong
        on 24.7% of fresh points. The best boundary is the straight line $x = 0$, with 15.9%.

        Step once to see the islands. Editing deletes the points that make them.""",
        extent=CROWD,
    ),
    Scene(
        "Holdout editing",
        using(OVERLAPPING, "edit-holdout"),
        """Shuffle the points into two parts. Let the first part classify the second, and keep only the points of the
        second that it gets right. That leaves 74 of the 200, and the error falls to 18.9%.

        The first part is deleted too. Try another Seed, for another shuffle.""",
        pace="key-steps",
        controls=("edit-holdout.seed",),
        extent=CROWD,
    ),
    Scene(
        "Again and again",
        using(OVERLAPPING, "edit-holdout:rounds=3"),
        """The article behind this lesson allows more rounds, but does not say how. We split the survivors afresh.
        Each round costs at least half of the points: 3 rounds leave 14, with an error of 16.8%.

        The article edits to save time. We think that the lower error matters more. Try Rounds from 1 to 4.""",
        pace="key-steps",
        controls=("edit-holdout.rounds",),
        extent=CROWD,
    ),
    Scene(
        "Wilson editing",
        using(OVERLAPPING, "edit-wilson"),
        """Wilson's method needs no split. It tests each point against its 3 nearest neighbours among all the
        others, and deletes those that lose the vote. It keeps 150 points, with an error of 19.6%.

        In the end the islands are gone, but the boundary still wanders. Set $k$ to 9.""",
        pace="key-steps",
        controls=("edit-wilson.k", "edit-wilson.variant"),
        extent=CROWD,
    ),
    Scene(
        "Side by side",
        using(OVERLAPPING, "edit-holdout", "edit-multiedit", "edit-wilson", "edit-tomek"),
        """Multiedit repeats the holdout test, but uses every part. Tomek's method deletes only pairs of different
        classes that are each other's nearest point.

        All four improve on the 24.7% of plain 1-NN. Here Multiedit gains most, and Tomek's method least.""",
        start=last,
        extent=OVERLAP,
    ),
    Scene(
        "Your turn",
        practising(using(STRAYS, "edit-wilson")),
        """Edit these 10 points by Wilson's method. For each one, find its 3 nearest neighbours and count their
        votes. A marked point still votes, because nothing is deleted until all have been tested.

        Which points are deleted?""",
    ),
]

CONDENSING = [
    Scene(
        "Too many",
        using(APART, "knn:k=1"),
        """1-NN stores all 200 points, and measures the distance to each of them for every query. Yet most lie among
        their own class, where a neighbour would give the same answer.

        Step once to see the boundary. Condensing looks for a few points that do the same job.""",
    ),
    Scene(
        "Bayes risk",
        using(OVERLAPPING, "condense-bayes"),
        r"""The article behind this lesson deletes a point if the conditional Bayes error does not rise. But that
        error depends only on the true densities, so every deletion would pass.

        Our reading: fix many test places, the probes. Delete a point if the chance of a wrong answer stays the same
        or falls at every probe. Of these 200 overlapping points, 25 stay. Try another Seed.""",
        pace="key-steps",
        controls=("condense-bayes.seed",),
        extent=CROWD,
    ),
    Scene(
        "Hart's rule",
        using(APART, "condense-hart"),
        """Hart's rule needs no probabilities. It scans the points, and stores one only if the store so far gets it
        wrong. In the end, 14 stored points classify all 200 correctly.

        Not all of them are near the boundary. The first point is stored without a test, and the next few are tested
        against an almost empty store.""",
        pace="key-steps",
    ),
    Scene(
        "Voronoi",
        using(APART, "condense-voronoi"),
        """Voronoi condensing keeps a point if its cell touches a cell of another class. That takes 44 points, more
        than Hart's rule, but the boundary does not move at all.

        Set Graph to gabriel. Fewer points stay, and the boundary moves a little.""",
        controls=("condense-voronoi.graph",),
    ),
    Scene(
        "Side by side",
        using(OVERLAPPING, "condense-bayes", "condense-hart", "condense-voronoi", "edit-holdout condense-hart"),
        """Where classes overlap, Hart's rule and Voronoi condensing keep most of the strays.
        Hart's rule keeps 84 points, and the error rises from 24.7% to 26.1%.

        Edit first, and it keeps only 10. Bayes-risk condensing does best, with 17.0%, but it was given the true
        probabilities.""",
        start=last,
        extent=OVERLAP,
    ),
    Scene(
        "Your turn",
        practising(using(ROW, "condense-hart")),
        """Run Hart's rule on these 8 points. The store starts with point 0. Go through the others in order, and
        compare each with its nearest stored point. Scan again until a whole scan stores nothing.

        Which points end up in the store?""",
    ),
]

LESSONS: Script = {"Editing": EDITING, "Condensing": CONDENSING}
