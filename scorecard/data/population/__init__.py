"""Who is modelled, with which outcome and weight, and in which sample."""
