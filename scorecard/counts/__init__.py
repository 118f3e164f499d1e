"""Counts that add up over partitions, folds, and the engine that holds rows in memory."""
