fire_add_part(experiment)
add_dependencies(fire-experiment fire-counter)
