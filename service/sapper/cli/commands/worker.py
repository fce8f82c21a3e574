def worker() -> None:
    """Take jobs from Redis."""
