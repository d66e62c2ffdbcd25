"""Decision trees: one way of growing, and several ways of finding a split."""
