"""The `outread` command. Each part of it parses, calls and renders."""
