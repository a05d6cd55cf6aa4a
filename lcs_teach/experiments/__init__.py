"""Replicates, statistics, saved work, and the experiments of the two papers."""
