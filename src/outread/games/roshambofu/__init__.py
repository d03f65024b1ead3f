"""RoShamBoFu: rock-paper-scissors for a pot, with one bad hand (Marple)."""
