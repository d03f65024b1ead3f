"""A hosted match as plain data: its seats, moves, seals and clock."""
