"""The search behind `scorecard alternatives`: real cards, chosen on development rows and judged on others."""
