fire_add_part(mirror)
