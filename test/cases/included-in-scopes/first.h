#ifndef FIRST_H
#define FIRST_H
inline int first(int v) { return v * T + value; }
#endif
