"""English: sentences, the grammar that reads facts out of them, and the lexicon of relations."""
