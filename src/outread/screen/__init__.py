"""Playing RoShamBoFu on a page that is seen only as pixels, with real mouse clicks."""
