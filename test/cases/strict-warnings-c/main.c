/* Helpers that are declared first, recursive, passed by address or named by
   __func__, and C99 inline functions, under many warnings. */
#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef struct { int x, y; } point;
typedef int (*step)(int);
enum colour { RED, GREEN };

inline int squared(int v) { return v * v; }
extern inline int squared(int v);
static int odd(unsigned n);
static int even(unsigned n) { return n == 0 ? 1 : odd(n - 1); }
static int odd(unsigned n) { return n == 0 ? 0 : even(n - 1); }
static inline int next(int v) { return v + 1; }
static step chosen(bool first) { return first ? next : NULL; }
static int (*also(void))(int) { return next; }
static const char *name(int skip) { return __func__ + skip; }
static point moved(point p, int by) { p.x += by; return p; }
static enum colour flipped(enum colour c) { return c == RED ? GREEN : RED; }
static uint8_t low(uint32_t v) { return (uint8_t)(v & 0xffu); }
static void clear(int n, int cells[n]) { while (n-- > 0) cells[n] = 0; }
static size_t width(const char *text, size_t size) { assert(text); return size - strlen(text); }
static float mean(float a, float b) { return (a + b) / 2; }

int main(void) {
  int cells[3] = {1, 2, 3}, next_one = next(1);
  point p = {1, 2};
  bool done = false;
  clear(2, cells);
  switch (next_one) {
  case 2: done = true; /* fall through */
  case 3: next_one++; break;
  default: break;
  }
  printf("%d %d %d %d %s\n", squared(3), even(4), chosen(done)(1), also()(2), name(1));
  printf("%d %d %d %d %zu\n", moved(p, 2).x, (int)(flipped(RED) == GREEN), low(0x1234), cells[0] + cells[2], width("ab", 5));
  printf("%.1f %d\n", (double)mean(1, 2), next_one);
  return 0;
}
