"""Written-out citations: where each begins in an entry or a footnote, and the styles that are read by rule."""
