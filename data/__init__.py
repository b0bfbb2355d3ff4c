"""The sample graph, example inputs and fitted models."""
