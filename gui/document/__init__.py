"""The user's work: what it holds, where it comes from and how it is saved. No Qt."""
