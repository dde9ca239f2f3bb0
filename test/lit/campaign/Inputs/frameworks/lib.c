int direct(void) { return 1; }
int unchecked(void) { return 1; }
int lazy(void) { return 1; }
int global(void) { return 1; }
int heap(void) { return 1; }
int endless(void) { return 1; }
int ordered(void) { return 1; }
int unused(void) { return 1; }
