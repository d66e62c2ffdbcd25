"""A student with a calculator, who answers a question from its words, its tables and the points, and nothing else."""

import re
from collections import Counter
from math import exp, hypot, inf, log2

import numpy as np

NUMBER = r"(?<![\w.])[−-]?(?:\d[\d,]*(?:\.\d+)?(?:e[−+-]?\d+)?|∞)"
METHODS = {}


def value(text):
    return float(text.replace("−", "-").replace("∞", "inf").replace(",", ""))


def numbers(text):
    return [value(each) for each in re.findall(NUMBER, text)]


def answers(pattern):
    return lambda method: METHODS.setdefault(pattern, method)


def solve(frame, document):
    """The choice's text, and the kind of question. `frame` is what is shown while it is asked."""
    (pattern,) = (each for each in METHODS if re.search(each, frame.caption))
    return METHODS[pattern](Sheet(frame, document)), pattern


class Sheet:
    def __init__(self, frame, document):
        self.frame, self.text, self.choices, self.document = frame, frame.caption, frame.question.choices, document
        self.tables = [panel for panel in frame.panels if hasattr(panel, "rows")]
        self.numbers = numbers(self.text)

    def rows(self, table=0):
        return {row[0]: dict(zip(self.tables[table].header, row, strict=True)) for row in self.tables[table].rows}

    def after(self, words):
        return numbers(self.text.partition(words)[2])[0]

    def choice(self, name):
        (found,) = (each for each in self.choices if re.match(rf"\w+ {name}\b", each))
        return found

    def nearest_choice(self, number):
        best = min(self.choices, key=lambda each: abs(value(each) - number))
        assert abs(value(best) - number) < 2e-3 * max(abs(number), 1)
        return best

    def distance(self, row, name, origin):
        """From the table's own column if it has one, or else from coordinates."""
        if f"d to {name}" in row:
            return value(row[f"d to {name}"])
        power = {"manhattan": 1, "chebyshev": inf}.get(getattr(self.document.pipeline[-1], "metric", ""), 2)
        return round(np.linalg.norm(np.subtract(place(row), place(origin)), power), 9)

    def from_query(self):
        query = dict(enumerate(self.tables[0].title.partition("q = (")[2].partition(")")[0].split(", ")))
        return {name: self.distance(row, "q", query) for name, row in self.rows().items()}

    def ranked(self, name, origin, rows):
        others = [each for each in rows if each != name]
        return sorted(others, key=lambda each: (self.distance(rows[each], name, origin), int(each)))

    def score(self, row):
        sides = [np.array(numbers(row[side])) for side in ("Left", "Right")]

        def impurity(shares):
            return -sum(p * log2(p) for p in shares if p) if "entropy" in self.text else 1 - (shares**2).sum()

        return sum(side.sum() * impurity(side / side.sum()) for side in sides) / np.sum(sides)


def place(row):
    return [value(cell) for name, cell in row.items() if name not in ("Point", "Cluster", "Class")]


def yes_if(is_so):
    return "Yes" if is_so else "No"


@answers(r"nearest to q|visited first")
def nearest(sheet):
    distances = sheet.from_query()
    return sheet.choice(min(distances, key=lambda name: (distances[name], int(name))))


@answers("What does the vote say")
def vote(sheet):
    rows, power, votes = sheet.rows().values(), 2 if "1/d²" in sheet.text else int("1/d" in sheet.text), Counter()
    for row in rows:
        votes[row["Class"]] += value(row["Votes"]) if "Votes" in row else 1 / value(row["d"]) ** power
    rows = sorted(rows, key=lambda row: value(row.get("d") or row["Nearest d"]))
    if "reject distance" in sheet.text and value(rows[0]["d"]) > sheet.after("reject distance"):
        return "rejected"
    leaders = [row["Class"] for row in rows if votes[row["Class"]] == max(votes.values())]
    return "rejected" if len(set(leaders)) > 1 and "A tie is rejected" in sheet.text else leaders[0]


@answers("marked for deletion")
def editing(sheet):
    rows, name, editor = sheet.rows(), f"{sheet.numbers[0]:.0f}", sheet.document.pipeline[0]
    ranked, own = sheet.ranked(name, rows[name], rows), rows[name]["Class"]
    if editor.name == "edit-tomek":
        return yes_if(rows[ranked[0]]["Class"] != own and sheet.ranked(ranked[0], rows[ranked[0]], rows)[0] == name)
    k = int(sheet.after("Its")) if "nearest vote" in sheet.text else 1
    sizes = range(1, k + 1) if getattr(editor, "variant", "") == "all-k" else [k]
    tallies = (Counter(rows[each]["Class"] for each in ranked[:size]) for size in sizes)
    return yes_if(any(votes[own] < max(votes.values()) for votes in tallies))


@answers("stored next")
def hart(sheet):
    store = sheet.rows(1)
    wrong = (
        name for name, row in sheet.rows().items() if store[sheet.ranked(name, row, store)[0]]["Class"] != row["Class"]
    )
    return sheet.choice(next(wrong))


@answers("be kept|of these points is deleted")
def voronoi(sheet):
    (graph,) = (mark for mark in sheet.frame.marks if mark.name == "graph")
    places, labels = sheet.document.places, sheet.document.data.labels

    def is_kept(row):
        if sheet.tables:
            return sheet.rows()[str(row)]["Joined to"] != sheet.rows()[str(row)]["Class"]
        ends = graph.xy[(graph.xy == places[row]).all(axis=2).any(axis=1)].reshape(-1, 1, 2)
        return len(set(labels[(ends == places).all(axis=2).any(axis=0)])) > 1

    if "kept" in sheet.text:
        return yes_if(is_kept(int(sheet.numbers[0])))
    (deleted,) = (each for each in sheet.choices if not is_kept(int(numbers(each)[0])))
    return deleted


@answers("Is the point deleted")
def risk(sheet):
    return yes_if(all(value(row[3]) >= value(row[1]) for table in sheet.tables for row in table.rows))


@answers("Does B fall")
def bound(sheet):
    (distance,) = sheet.from_query().values()
    return yes_if(float(f"{distance:.4g}") < sheet.numbers[0])


@answers("Cluster .* Is it skipped")
def rule_1(sheet):
    return "Yes, by rule 1" if sheet.after("M) =") > sheet.after("B =") + sheet.after("r =") else "No"


@answers("For point .* Is it skipped")
def rule_2(sheet):
    _, to_mean, offset, limit = sheet.numbers
    return "Yes, by rule 2" if round(abs(to_mean - offset), 9) > limit else "No"


@answers("Which goes at its node")
def median(sheet):
    rows, middle = sheet.tables[0].rows, int(sheet.numbers[0]) // 2
    if len(rows[0]) == 3:
        return sheet.choice(next(row[0] for row in rows if value(row[2]) == middle))
    return sheet.choice(sorted(rows, key=lambda row: (value(row[1]), int(row[0])))[middle][0])


@answers("Which way does q go")
def kd_side(sheet):
    line, own = sheet.numbers[-2:]
    return "Right" if own >= line else "Left"


@answers("other side searched")
def kd_other_side(sheet):
    away, limit = sheet.numbers[-2:]
    return yes_if(away <= limit)


@answers("Does the search stop")
def stop(sheet):
    return yes_if(sheet.numbers[1] > sheet.after("B =") / sheet.after("ε ="))


@answers("What happens to it")
def leaf(sheet):
    _, depth, size, largest = sheet.numbers[:4]
    is_deep = "limit" in sheet.text and depth == sheet.after("limit")
    is_small = "at least" in sheet.text and size < 2 * sheet.after("at least")
    return "It is a leaf" if size == largest or is_deep or is_small or "one place" in sheet.text else "It is split"


@answers("has the lowest")
def best_cut(sheet):
    return min(sheet.rows(), key=lambda name: sheet.score(sheet.rows()[name]))


@answers("What is the weighted")
def score(sheet):
    return sheet.nearest_choice(sheet.score(*sheet.rows().values()))


@answers("Which way does it go")
def descend(sheet):
    test, given = re.search(r"whether (.*?)\. The query (.*)\. Which", sheet.text).groups()
    left, sign, right = re.split(" ([≤≥]) ", test)
    if given.startswith("has"):
        total = numbers(given)[-1]
    else:
        names = dict(zip(sheet.document.data.features, numbers(given.replace(",", " ")), strict=True))
        terms = re.findall(r"([−+]?) ?([\d.]+(?:e[−+-]\d+)?)?·? ?([a-z]\w*)", left)
        weights = {name: value(sign + (size or "1")) for sign, size, name in terms}
        weights = {name: value(weight) for name, weight in sheet.tables[0].rows} if sheet.tables else weights
        total = sum(weight * names[name] for name, weight in weights.items())
    return "Left" if (total <= value(right) if sign == "≤" else total >= value(right)) else "Right"


@answers("What happens to the move")
def anneal(sheet):
    if "rises" not in sheet.text:
        return "Rejected" if "∞" in sheet.text else "Accepted"
    before, after, heat, drawn = sheet.numbers[-4:]
    return "Accepted" if drawn <= exp((before - after) / heat) else "Rejected"


@answers("link is the weakest")
def weakest(sheet):
    strengths = {
        node: (value(one) - value(now)) / (value(leaves) - 1) for node, leaves, one, now in sheet.tables[0].rows
    }
    return sheet.choice(min(strengths, key=strengths.get))


@answers("The trees vote")
def committee(sheet):
    return max(sheet.tables[0].rows, key=lambda row: value(row[1]))[0]


@answers("Which class does Bayes")
def bayes(sheet):
    return max(sheet.tables[0].rows, key=lambda row: value(row[2]))[0]


@answers("chance that the rule is wrong")
def conditional_error(sheet):
    return sheet.nearest_choice(1 - max(value(row["Posterior"]) for row in sheet.rows().values()))


@answers("ndless data|guesses its ties|equally likely")
def theory(sheet):
    known = {"is 1-NN": "from ε* to 2ε*", "rejects": "less than ε*", "guesses": "ε₁", "N = 2,": "yes", "N =": "no"}
    return next(answer for words, answer in known.items() if words in sheet.text)


@answers("turned onto axis 0|What do they become")
def givens(sheet):
    length = hypot(*numbers(re.findall(r"\((.*?)\)", sheet.text)[-1].replace(",", " ")))
    return min(sheet.choices, key=lambda each: np.abs(np.subtract(numbers(each.replace(",", " ")), (length, 0))).sum())


@answers("By how many degrees")
def angle(sheet):
    return sheet.nearest_choice(sheet.numbers[1] - sheet.numbers[0])


@answers("length of M·X")
def length(sheet):
    return sheet.nearest_choice(sheet.numbers[0])
