"""scikit-learn's classifiers as stages. It is imported only when one of them is fitted."""
