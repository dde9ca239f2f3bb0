find_package(SQLiteCpp REQUIRED)
fire_add_part(results)
target_link_libraries(fire-results PRIVATE SQLiteCpp)
