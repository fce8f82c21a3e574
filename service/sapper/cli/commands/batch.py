def batch() -> None:
    """Run a file of requests."""
