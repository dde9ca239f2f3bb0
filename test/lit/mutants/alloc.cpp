// RUN: each-fault %s --models alloc -- -O2 | FileCheck %s --match-full-lines
#include <cstdio>
#include <cstdlib>
#include <sys/mman.h>
static const char *state(void *block, size_t offset) {
  unsigned char resident = 0;
  mincore(reinterpret_cast<void *>((reinterpret_cast<size_t>(block) + offset) & ~size_t(65535)), 1, &resident);
  return resident & 1 ? "touched" : "untouched";
}
int main() {
  const size_t size = 32 << 20;
  void *raw = std::malloc(size);
  char *array = new char[size];
  std::printf("%s %s", state(raw, size / 2), state(array, size / 2));
}

// CHECK: dormant: untouched untouched
// CHECK-NEXT: 12: std::malloc(size) -> __builtin_memset(__extension__({ void *volatile fresh_ = std::malloc(size); fresh_; }), 0, size): touched untouched
// CHECK-NEXT: 13: new char[size] -> new char[size](): untouched touched
// CHECK-NOT: {{.+}}
