/* Computed gotos, local labels, cleanups, case ranges, inline assembly, builtins
   that need constants, vectors, atomics, and functions that run before main. */
#include <complex.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define min(a, b) ({ __auto_type x_ = (a); __typeof__(b) y_ = (b); x_ < y_ ? x_ : y_; })
#define container_of(p, type, member) ((type *)((char *)(p) - __builtin_offsetof(type, member)))
#define likely(x) __builtin_expect(!!(x), 1)
#define TRY(e) do { if ((e) < 0) goto failed; } while (0)

typedef int four __attribute__((vector_size(16)));
struct node { _Atomic int visits; __int128 big; struct { short in; } part; char tail[]; };
static int early;

__attribute__((constructor(101))) static void start(void) { early = early + 2; }
static void release(char **p) { free(*p), puts("released"); }

static int run(const unsigned char *code) {
  static void *const table[] = {&&push, &&twice, &&end};
  int value = 0;
  goto *table[*code++];
push: value += 3; goto *table[*code++];
twice: value *= 2; goto *table[*code++];
end: return value;
}

static int search(int limit) {
  return ({ __label__ found; int i; for (i = 0; i < 9; i++) if (i * i > limit) goto found; i = -1; found: i; });
}

static int kind(int c) {
  switch (c) {
  case '0' ... '9': c -= '0'; __attribute__((fallthrough));
  case 0: return c ?: 100;
  default: return -1;
  }
}

static inline __attribute__((always_inline)) int opaque(int v) { __asm__ volatile("" : "+r"(v)); return v + 1; }

#if __GNUC__ > 4
#define magnitude __builtin_abs
#else
static int magnitude(int v) { return v < 0 ? -v : v; }
#endif

static int attempt(int v) {
  TRY(magnitude(v) - 2);
#ifndef NEVER
  if (v > 5) goto large;
#endif
  return 1;
#ifndef NEVER
large: return 2;
#endif
failed: return 0;
}

int main(void) {
  __attribute__((cleanup(release))) char *text = malloc(8);
  struct node *n = calloc(1, sizeof *n + 2);
  four a = {1, 2, 3, 4}, b = a + a * 2, less = a < b;
  double complex z = 1 + 2 * I;
  const int width = 2 + 2;
  int ranged[8] = {[0 ... 3] = early * 2, [5] = width}, sum;
  if (!likely(n && text)) return 1;
  __builtin_prefetch(n, 0, 1 + 2);
  atomic_fetch_add_explicit(&n->visits, early + 1, memory_order_relaxed);
  n->visits++;
  n->big = (__int128)early << 70, n->part.in = 7, n->tail[1] = 'x';
  printf("%d %d %d %d\n", run((const unsigned char[]){0, 1, 0, 2}), search(10), kind('4'), kind('0'));
  printf("%d %d %d %d\n", min(early + 5, opaque(3)), b[1] + less[0], (int)cimag(z * z), ranged[2] + ranged[5]);
  printf("%d %d %d\n", n->visits, (int)(n->big >> 69), container_of(&n->part, struct node, part)->part.in);
  printf("%d %d %d %d\n", attempt(1), attempt(3), attempt(6), __builtin_add_overflow(early, 1, &sum));
  free(n);
}
