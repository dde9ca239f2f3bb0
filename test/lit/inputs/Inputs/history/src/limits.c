/* Each input of test/tools/random-histories decides whether one boundary is tested. */
int check_source(int value) { return value >= 10; }
int check_header(int value) { return value >= 10; }
int check_test_file(int value) { return value >= 10; }
int check_mode(int value) { return value >= 10; }
int check_data(int value) { return value >= 10; }
int check_external(int value) { return value >= 10; }
int check_build_variable(int value) { return value >= 10; }
int check_test_variable(int value) { return value >= 10; }
int check_compiler(int value) { return value >= 10; }
