"""Trees that cut across one feature, and how much a model should fit."""

from .script import Scene, Script, by_hand, last, practising, sample, saying, using, viewing

PAPER = by_hand(A=[(1, 2), (1, 5), (3, 3), (3, 6), (7, 6), (9, 6)], B=[(5, 2), (7, 3), (9, 2), (9, 3), (11, 5)])
SMALL = by_hand(A=[(1, 1), (3, 3), (1, 5), (7, 1)], B=[(5, 5), (7, 3), (9, 5)])
BANDS = sample("bands:size=300,seed=0")
NOISY = sample("moons:size=200,noise=0.3,seed=0")

COMPLETE = saying("tree is complete")
FIRST_SPLIT = saying("Split at")

TREES = [
    Scene(
        "The best question",
        using(PAPER, "axis-tree", regions=False),
        """A decision tree asks about one feature at a time. The Gini index says how mixed a group of points is:
        it is 0 for a single class. Try every cut across $x$ and across $y$, and take the one that leaves the
        two sides least mixed.

        Where would you cut? Decide, then step.""",
        until=FIRST_SPLIT,
    ),
    Scene(
        "Grow, then ask",
        using(PAPER, "axis-tree", query=(6, 4)),
        """Cut each side again, until every part holds a single class. Those parts are the leaves, and this tree
        has 3. A query then starts at the top of the diagram, and answers one question at each node.

        Step to the end. Then drag the star, and watch its path change.""",
        start=FIRST_SPLIT,
    ),
    Scene(
        "A tree by hand",
        using(PAPER, "hand-tree:splits=x<=6"),
        """Now you choose. This tree has one split, at $x = 6$, and gets 3 points wrong. Each split of yours is
        scored beside the best one across a feature, and the best slanting one.

        Drag the line's dots to tilt it: a single slanting line is enough. Or drag inside a cell to split it too.""",
        controls=("hand-tree.splits",),
    ),
    Scene(
        "A staircase",
        using(BANDS, "axis-tree"),
        """These 5 bands slant, but every cut is level or upright. The tree needs a staircase of 42 leaves, and is
        still wrong on 12.3% of fresh points.

        Go to the last step. Then set the Angle to 0 in the Data tab, and count the leaves again.""",
        pace="start-and-end",
        controls=("sample.angle",),
    ),
    Scene(
        "Your turn",
        practising(using(SMALL, "axis-tree")),
        """Grow a tree on these 7 points. The Gini index of a group is $1 - p_A^2 - p_B^2$, from the shares of the
        classes. For a cut, weight each side's index by its share of the points.

        Which cut wins at the root, and how many leaves will there be?""",
    ),
]

FITTING = [
    Scene(
        "Overfitting",
        using(NOISY, "knn:k=1"),
        """These two moons are noisy. With $k = 1$, every training point is its own nearest neighbour, so none is
        wrong. But 16.0% of fresh points are. The model has learnt the noise: it overfits.

        Step once to see its islands. Then raise $k$, and compare the errors in Results.""",
        controls=("knn.k",),
    ),
    Scene(
        "Underfitting",
        using(NOISY, "knn:k=151"),
        """With $k = 151$, most of the 200 points vote on every query. The boundary no longer follows the moons.
        It is wrong on 23.5% of the training points and on 26.2% of fresh ones: it underfits.

        Lower $k$ until the boundary bends again.""",
        start=last,
        controls=("knn.k",),
    ),
    Scene(
        "In between",
        viewing(using(NOISY, "knn:k=10,ties=nearest"), "evaluate:sweep=k,first=1,last=151"),
        """Training error cannot choose $k$, because it is lowest at $k = 1$. Cross-validation can: it holds out
        each tenth of the points in turn, and tests on those.

        Its curve is lowest at $k = 10$, where 10.0% of fresh points are wrong. Click on the chart to try other
        values.""",
        controls=("knn.k",),
    ),
    Scene(
        "Luck of the sample",
        viewing(using(NOISY, "knn:k=1"), "evaluate:show=stability"),
        """An overfitted model depends on which points it happened to get. Step on to see the boundaries from 20
        other samples of the same moons. With $k = 1$ they disagree with ours on 14.1% of our points, on average.

        Set $k$ to 15. The boundaries draw together, and that falls to 2.1%.""",
        pace="key-steps",
        controls=("knn.k",),
    ),
    Scene(
        "Pruning a tree",
        using(NOISY, "axis-tree:prune=cv"),
        r"""A full tree overfits too: this one has 34 leaves, some for a single point. Pruning cuts off the branch
        that gains least for each leaf, again and again, until that gain is above $\alpha$.

        Cross-validation chooses $\alpha$. Only 4 leaves stay, and the error on fresh points falls from 14.9% to
        13.1%.""",
        start=COMPLETE,
        controls=("axis-tree.prune",),
    ),
    Scene(
        "Your turn",
        using(NOISY, "axis-tree:max_depth=1"),
        """Max depth limits how many questions a tree may ask. At 1 there is a single cut.

        As you raise it, what will happen to the training error, and to the error on fresh points? Where does
        underfitting turn into overfitting?""",
        start=last,
        controls=("axis-tree.max_depth",),
    ),
]

LESSONS: Script = {"Decision trees": TREES, "Overfitting and underfitting": FITTING}
