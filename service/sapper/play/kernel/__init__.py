"""The compiled loops of play. A player sees a View, and only the referee sees the Game."""
