"""`td`: Gurjar's (2008) network, taught by temporal differences."""
