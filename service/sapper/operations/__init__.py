"""Request model to reply model. Routes, the command line and the Python API all come through here."""
