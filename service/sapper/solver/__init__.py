"""From rules to answers. The solver sees cells and rules, never rows and columns."""
