"""The API and the pages: each route parses a request, calls the host and renders."""
