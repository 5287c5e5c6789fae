"""Applies a saved calibration. An exported file is `groups` and one of the other two, so they import nothing else."""
