#ifndef SAMPLE_AGE
#define SAMPLE_AGE 18
#endif
int is_adult(int), is_senior(int);
int main(void) { return !is_adult(SAMPLE_AGE) || !is_senior(90); }
