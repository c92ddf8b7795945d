"""From the sentences of a design brief to weighted objectives."""
