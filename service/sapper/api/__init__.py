"""The HTTP layer: routes, problem documents and limits. It solves nothing itself."""
