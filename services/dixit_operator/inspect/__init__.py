"""Finding games and looking into them."""
