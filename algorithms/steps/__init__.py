"""The vocabulary that every method shares: parameters, frames and timelines."""
