"""The Bayes view: the rule, its error, the bounds on kNN, and what kNN really does."""
