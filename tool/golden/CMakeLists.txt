fire_add_part(golden)
