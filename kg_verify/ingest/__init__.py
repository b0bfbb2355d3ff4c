"""Every write to the graph: records from dumps, facts from documents, and the transaction around them."""
