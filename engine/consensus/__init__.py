"""Agreement within a committee: on labels, on weights and on bids."""
