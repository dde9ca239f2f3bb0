fire_add_part(suite)
