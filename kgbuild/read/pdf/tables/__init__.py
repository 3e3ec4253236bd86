"""Tables from a page: blocks of text are found, paired with captions, and cut into grids."""
