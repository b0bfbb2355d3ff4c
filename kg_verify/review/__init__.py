"""People's decisions on verdicts: making them, applying them, and learning from them."""
