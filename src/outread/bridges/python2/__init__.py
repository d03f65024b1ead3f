"""Running the Python 2 of old contest bots on Python 3."""
