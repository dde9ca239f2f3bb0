fire_add_part(server)
