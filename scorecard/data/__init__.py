"""From a table of cells to applicants: to fit a card on, or to score with one."""
