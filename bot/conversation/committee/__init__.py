"""The committee's jobs: rounds of labels, weights and bids, and comparisons."""
