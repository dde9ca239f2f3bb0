fire_add_part(oracle)
