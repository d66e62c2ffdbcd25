"""Trees that cut at a slant, and committees of them."""

from .script import Scene, Script, before, last, practising, sample, saying, stage, using, viewing
from .trees import BANDS, FIRST_SPLIT

FEW_BANDS = sample("bands:size=150,seed=0")
FLIPPED = sample("bands:size=300,noise=0.1,seed=1")
ONE_CHAIN = "annealed-tree:max_depth=1,chains=1,seed=3"

SHORT_CHAIN = "annealed-tree:max_depth=1,chains=1,moves=10,start_temperature=0.02,end_temperature=0.005,seed=2"

MANY_MATRICES = stage("Many matrices")
ALL_TREES = saying("Grow all", from_end=True)

ROTATION = [
    Scene(
        "Turn, then cut",
        using(BANDS, "rotation-tree:seed=2", regions=False),
        """An ordinary tree needs 42 leaves for these slanting bands. A rotation tree first turns the points by a
        random angle, and then cuts across the new axes. Turned back, the cut slants.

        Step through the first split. The article behind this lesson does not scale the features. We standardise
        them, since turning mixes their units.""",
        until=FIRST_SPLIT,
    ),
    Scene(
        "One angle for a tree",
        using(BANDS, "rotation-tree:seed=2"),
        """The whole tree uses the same rotation, so its cuts have only two directions. This angle gives 24 leaves.
        The chart at the end shows what other angles would give.

        Try another Seed. A random angle can be worse than none.""",
        start=FIRST_SPLIT,
        pace="start-and-end",
        controls=("rotation-tree.seed",),
    ),
    Scene(
        "The lucky angle",
        using(BANDS, "rotation-tree:angle=60"),
        """Step on until the points have turned by 60°, and the bands lie level. Now 5 leaves are enough, one for each
        band, and the error on fresh points is 2.0%. Without turning it is 12.3%.

        At the last step, move Angle a little to either side, and watch the staircase return.""",
        pace="key-steps",
        controls=("rotation-tree.angle",),
    ),
    Scene(
        "Many angles",
        using(BANDS, "axis-tree", "rotation-tree:trees=25"),
        """We seldom know the lucky angle. So grow 25 trees, each with its own random rotation, and let them vote.
        Their staircases differ, and the vote smooths them: the error falls from 12.3% to 5.2%.

        Set the Angle to 0 in the Data tab, and the bands stand upright. Will the vote still win?""",
        start=last,
        controls=("sample.angle",),
    ),
]

MATRIX = [
    Scene(
        "From two vectors",
        viewing(BANDS, "rotation:x=3 4,y=-3 2"),
        r"""To make a random rotation, draw two vectors. $M_x$ lays X on axis 0, and $M_y$ lays Y on it.
        So $M = M_y^T M_x$ turns X towards Y. Step through it, and drag the arrows.

        The article behind this lesson says this in words, but its formula is $M_x^T M_y$, which turns Y towards X.
        We follow the words.""",
        until=before(MANY_MATRICES),
    ),
    Scene(
        "Is it uniform?",
        viewing(BANDS, "rotation"),
        """Every angle should be equally likely. The article checks the arccos of the first entry of $M$, and finds a
        flat histogram. So do we, with Gaussian vectors.

        But arccos cannot tell left from right. The next two steps check the signed angle and the trace. In two
        dimensions they agree with scipy's too.""",
        start=MANY_MATRICES,
    ),
    Scene(
        "More dimensions",
        viewing(BANDS, "rotation:dimensions=8"),
        """In 8 dimensions, turn two coordinates at a time, so that one of them becomes 0. After 7 such Givens
        rotations, the vector lies on axis 0.

        The sequential schedule takes 7 rounds. The pairwise one turns separate pairs at once, and takes 3.
        Try other Dimensions.""",
        until=before(MANY_MATRICES),
        controls=("rotation.dimensions", "rotation.schedule"),
    ),
    Scene(
        "A hidden bias",
        viewing(BANDS, "rotation:dimensions=4"),
        """The article uses the same recipe in any dimension. We do not: above two, it favours some rotations. Step
        to the traces in 4 dimensions. Their mean square should be 1, and is 3.54.

        So our trees draw a fresh vector for each axis, which matches scipy. Set Dimensions to 3.""",
        start=MANY_MATRICES,
        controls=("rotation.dimensions",),
    ),
    Scene(
        "Your turn",
        practising(viewing(BANDS, "rotation:x=4 3,y=-3 4")),
        """X is (4, 3) and Y is (−3, 4). To lay a vector $(a, b)$ of length $r$ on axis 0, use the cosine
        $c = a/r$ and the sine $s = -b/r$.

        Where do X and Y land, and by what angle does $M$ turn?""",
        until=before(MANY_MATRICES),
    ),
]

ANNEALING = [
    Scene(
        "Only downhill",
        using(FEW_BANDS, f"{ONE_CHAIN},start_temperature=0,end_temperature=0", regions=False),
        """An oblique tree may cut along any line. To find a good one, start anywhere and change one coefficient at
        random. The energy $E$ says how mixed the two sides are. For now, reject every move that raises it.

        The line gets stuck in a dip, with 28.2% of the best possible gain. Try another Seed.""",
        until=FIRST_SPLIT,
        pace="key-steps",
        controls=("annealed-tree.seed",),
    ),
    Scene(
        "Sometimes uphill",
        using(FEW_BANDS, f"{ONE_CHAIN},start_temperature=0.03,end_temperature=0.003", regions=False),
        r"""Annealing also takes a worse line, with the chance $e^{-ΔE/T}$. The temperature $T$ falls as it
        goes, so the line roams at first and settles later.

        From the same start, it now escapes the dip and finds the best split there is. It is not always so lucky.
        Try other values of Start T and Seed.""",
        until=FIRST_SPLIT,
        pace="key-steps",
        controls=("annealed-tree.start_temperature", "annealed-tree.seed"),
    ),
    Scene(
        "A whole tree",
        using(BANDS, "annealed-tree"),
        """At each node we anneal up to 12 lines, called chains, and keep the best. The article behind this lesson
        leaves such settings open, so these are ours. The tree finds the bands with 5 leaves.

        Go to the last step. Then lower Chains to 1 and Moves to 20, and count the leaves again.""",
        pace="start-and-end",
        controls=("annealed-tree.chains", "annealed-tree.moves"),
    ),
    Scene(
        "Against the exact best",
        using(BANDS, "annealed-tree", "exact-oblique-tree"),
        """With two features we can try every way to part the points by a line. That exact tree is wrong on 2.3% of
        fresh points, and the annealed tree on 2.5%.

        With more features there are too many ways to try, and annealing still works.""",
        start=last,
    ),
    Scene(
        "Your turn",
        practising(using(sample("bands:size=40,seed=0", 2), SHORT_CHAIN)),
        r"""This chain has only 10 moves. A move is accepted if $E$ does not rise. If it rises by $ΔE$, the move
        is accepted when the random number is at most $e^{-ΔE/T}$.

        Which moves are accepted?""",
        start=saying("starts on"),
        until=FIRST_SPLIT,
    ),
]

ENSEMBLES = [
    Scene(
        "One tree",
        using(FLIPPED, "axis-tree"),
        """About a tenth of these labels are flipped. Go to the last step: a single tree fits all that noise, and is
        wrong on 25.7% of fresh points.

        An ensemble is many models that vote. Would 11 of these trees do better than one?""",
        pace="start-and-end",
    ),
    Scene(
        "The same tree again",
        using(FLIPPED, "axis-tree:trees=11", large_tree=True),
        """The same points and the same rule give the same tree every time. All 11 make the same mistakes, so their
        vote is still wrong on 25.7%.

        A vote helps only if its members differ. More Trees will not change that.""",
        start=ALL_TREES,
        until=ALL_TREES,
        controls=("axis-tree.trees",),
    ),
    Scene(
        "Different points",
        using(FLIPPED, "axis-tree:trees=11,bootstrap=on"),
        """Bagging gives each tree a bootstrap sample: 300 draws from the 300 points, with replacement. Now two
        trees disagree on 25.8% of fresh points.

        Alone they are no better, with 27.9% wrong on average. But they are wrong in different places, and their
        vote gets 21.5% wrong. Try more Trees.""",
        start=ALL_TREES,
        pace="key-steps",
        controls=("axis-tree.trees", "axis-tree.bootstrap"),
    ),
    Scene(
        "Different searches",
        using(FLIPPED, "annealed-tree:trees=11,seed=5"),
        """Annealing is random, so its trees differ even on the same points. Alone they get 18.6% wrong on average,
        and their vote gets 17.1% wrong.

        The article behind this lesson recalls that the smallest tree is the most accurate. We seldom find that:
        here 5 of the 11 do better than the smallest. Try another Seed.""",
        start=ALL_TREES,
        pace="key-steps",
        controls=("annealed-tree.seed",),
    ),
    Scene(
        "Different features",
        using(sample("wine").with_axes((6, 12)), "axis-tree:trees=25"),
        """A third way is the random subspace: each tree sees only some of the features. These wines have 13, and
        so far all 25 trees see them all. By cross-validation, the vote gets 9.6% wrong.

        Each tree will know less if you set Subspace, under More, to 4. Will the vote get worse, or better?""",
        start=last,
        controls=("axis-tree.subspace",),
    ),
]

LESSONS: Script = {
    "Rotation trees": ROTATION,
    "The rotation matrix": MATRIX,
    "Annealed trees": ANNEALING,
    "Ensembles": ENSEMBLES,
}
