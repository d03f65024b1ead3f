"""Every hosted match as three tidy tables, with a codebook."""
