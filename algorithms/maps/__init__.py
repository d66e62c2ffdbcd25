"""Exact pictures of a fitted model. Only here is cleverness at home: a map equals `codes` at every pixel centre."""
