"""What to change in an entry. Editing needs more evidence than flagging does, so each plan also states its doubts."""
