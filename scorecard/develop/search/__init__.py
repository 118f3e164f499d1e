"""The search behind `scorecard suggest`: screen cheaply on residuals, then confirm with real cards on folds."""
