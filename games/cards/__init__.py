"""What all card games share: the deck, a round as a generator, and counts."""
