fire_add_part(exec)
add_dependencies(fire-exec fire-forkserver fire-private-tmp)
