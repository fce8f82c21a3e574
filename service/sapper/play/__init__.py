"""Playing: strategies, simulation and generation."""
