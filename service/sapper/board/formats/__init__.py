"""One small reader, and perhaps a writer, for each way that a board is held."""
