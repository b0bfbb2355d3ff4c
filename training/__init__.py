"""Scripts that fit the bundled models. Run each as `python -m training.NAME`."""
