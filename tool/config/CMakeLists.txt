fire_add_part(config)
