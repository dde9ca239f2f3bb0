fire_add_part(campaign)
