"""Building, scoring and monitoring on Spark."""
