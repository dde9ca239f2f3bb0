int level = 4;
int read() const { return level - 1; }