int is_adult(int age);
int main(void) { return !is_adult(18) || is_adult(17); }
