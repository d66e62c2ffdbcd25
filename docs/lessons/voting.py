"""The nearest-neighbour rule, and how good it can be."""

from .script import Scene, Script, before, by_hand, last, practising, sample, saying, stage, using, viewing

PAPER = by_hand(
    A=[(1, 2), (1, 6), (2, 4), (3, 1), (4, 7), (5, 1), (6, 6), (7, 3)],
    B=[(4, 3), (9, 4), (9, 7), (10, 1), (11, 3), (11, 6), (12, 5)],
)
STAR = (4, 4)
GAUSSIANS = sample("two-gaussians:size=200,seed=0")
BAYES = viewing(GAUSSIANS, "bayes")
SPIRALS = sample("spirals:size=20,seed=0")
BLOBS = sample("blobs:size=45,seed=3,noise=0.8", 2)

VOTE = [
    Scene(
        "The nearest point",
        using(PAPER, "knn:k=1", query=STAR, regions=False),
        """We know the class of each numbered point. The star is a query, a new point whose class we want.
        The simplest rule measures the distance to every point, and copies the class of the nearest.

        Which point is that? Decide first, then go through the steps.""",
    ),
    Scene(
        "A vote",
        using(PAPER, "knn:k=3", query=STAR, regions=False),
        """The nearest point is a B with only A around it, so it may be a stray. It is safer to let the $k$ nearest
        points vote. Here $k = 3$. The table has the distances and the votes, to check by hand.

        Try $k$ = 1, 3 and 5. When does the answer change?""",
        controls=("knn.k",),
    ),
    Scene(
        "Every place at once",
        using(PAPER, "knn:k=1", voronoi=True),
        """Ask at every place, and colour it by the answer. With $k = 1$ each point owns a cell: the places that are
        nearer to it than to any other point. So the stray B, point 8, has an island of its own.

        Set $k$ to 5, and the island is gone.""",
        start=last,
        controls=("knn.k",),
    ),
    Scene(
        "More data",
        viewing(
            using(SPIRALS, "knn:k=1"),
            "evaluate:sweep=sample.size,error=fresh,first=20,last=1000",
        ),
        """The rule learns nothing but the points, so it needs enough of them. These 20 come from two spirals, and
        1-NN is wrong on 17.4% of fresh points from the same spirals. With 1,000 it is wrong on 0.1%.

        Click on the chart to raise the Size, and watch the spirals appear.""",
        controls=("sample.size",),
    ),
    Scene(
        "Your turn",
        practising(using(PAPER, "knn:k=3", query=(8, 6))),
        """The query is now at (8, 6), and $k = 3$. Each step asks you first, and then shows the working.
        You can compare squared distances, which need no square root.

        Which points vote, and which class wins?""",
    ),
]

REJECTING = [
    Scene(
        "Too far",
        using(PAPER, "knn:k=1,reject_distance=2", query=(8, 0), regions=False),
        """A classifier may reject a query: it gives no answer. One reason is that the query is unlike any point it
        knows. The dashed circle has radius 2, and the query is rejected if even its nearest point is outside.

        Step to the end. Then raise Reject beyond to 3.""",
        start=stage("k nearest neighbours"),
        controls=("knn.reject_distance",),
        extent=(0.5, 12.5, -2.5, 7.5),
    ),
    Scene(
        "A tie",
        using(PAPER, "knn:k=2", query=STAR, regions=False),
        """The other reason is a tied vote. With $k = 2$, this query has one neighbour of each class.
        We can reject it, give it to the nearer neighbour, or draw a class at random.

        Step to the end, then try each choice of Ties.""",
        controls=("knn.ties",),
    ),
    Scene(
        "Both on the map",
        using(BLOBS, "knn:k=2,reject_distance=1"),
        """Stripes mark the ties, which lie between the classes. Dots mark the places that are too far from every
        point. Of the fresh points, 2.7% are wrong and 17.1% are rejected.

        Set $k$ to 3. Most stripes go, but with three classes even an odd $k$ can tie.""",
        start=last,
        controls=("knn.k", "knn.reject_distance"),
    ),
    Scene(
        "Is it better?",
        using(GAUSSIANS, "knn:k=1", "knn:k=2"),
        """With $k = 2$ the error falls from 24.7% to 11.1%, but 26.8% of the queries get no answer. A rejection is not
        counted as an error, so always read the two rates together.

        Suppose that we must answer, and toss a coin for each tie. What error do you expect for $k = 2$?""",
        start=last,
    ),
]

BAYES_ERROR = [
    Scene(
        "Bayes' rule",
        BAYES,
        r"""These points come from two known densities, so we can find the best possible rule. For each class $c$,
        multiply its prior $P(c)$ by its density $p(x|c)$ at the query. The class with the larger product wins.

        Step to the boundary. Then drag the star across it.""",
        until=saying("Bayes boundary"),
    ),
    Scene(
        "The Bayes error",
        BAYES,
        r"""The classes overlap, so even the best rule is sometimes wrong. Its chance of that at a place $x$ is the
        smaller posterior, $\epsilon(x)$. The mean over all points is the Bayes error, here $\epsilon^*$ = 15.9%.

        Drag the star to find where $\epsilon(x)$ is largest.""",
        start=saying("smaller posterior"),
        until=before(stage("Bounds")),
    ),
    Scene(
        "How near is kNN?",
        BAYES,
        r"""kNN knows nothing of the densities. Yet with endless data, 1-NN is wrong at most twice as often as the
        best rule: here 22.5% against 15.9%. For odd $k$ the error falls towards $\epsilon^*$, and for even $k$ it
        rises towards it.

        Step through the chain. It holds for two classes, with ties rejected.""",
        start=stage("Bounds"),
        until=saying("even k can tie"),
    ),
    Scene(
        "Even k is no better",
        BAYES,
        r"""The article behind this lesson concludes that an even $k$ makes fewer errors. We read the chain
        differently: an even $k$ only leaves the hard cases unanswered.

        With endless data, 2-NN gets 11.2% wrong and rejects 22.5%. Guess those, and half of the guesses are wrong.
        The error is then exactly that of 1-NN.""",
        start=saying("even k can tie"),
        until=before(stage("Measured")),
    ),
    Scene(
        "Measure it",
        BAYES,
        r"""Now train on only these 200 points, and count the errors on fresh ones. Each step adds one to $k$.
        The error zigzags as the theory says, and every dip comes with rejections.

        What will happen to the zigzag if you set Ties to random?""",
        start=stage("Measured"),
        until=before(stage("More data")),
        controls=("bayes.ties",),
    ),
]

LESSONS: Script = {"The vote": VOTE, "Rejecting": REJECTING, "The Bayes error": BAYES_ERROR}
