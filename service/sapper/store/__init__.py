"""What outlives a request: kept in memory or on Redis, behind the same small interfaces."""
