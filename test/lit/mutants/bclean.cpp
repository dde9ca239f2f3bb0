// RUN: each-fault %s --models bclean | FileCheck %s --match-full-lines
// FAULTS: releases: [give_back]
// FAULTS: faults: [{code: main, model: bclean}]
#include <cstdio>
#include <cstdlib>
#include <malloc.h>
#include <memory>
#include <sys/mman.h>
#include <vector>
static int live, lent = 1;
struct Counted {
  Counted() { ++live; }
  ~Counted() { --live; }
};
static void give_back(int count) { lent -= count; }
static Counted *pop(Counted *&slot) { Counted *top = slot; slot = nullptr; return top; }
int main() {
  void *volatile block = std::malloc(1 << 20);
  void *page = mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Counted *slot = new Counted;
  std::unique_ptr<Counted> owner(new Counted);
  std::vector<Counted> list(3);
  std::free(block);
  delete pop(slot);
  owner.reset();
  list.clear();
  give_back(1);
  munmap(page, 4096);
  bool mapped = !msync(page, 4096, 0);
  std::printf("blocks %zu, objects %d, lent %d, mapped %d, slot %d", mallinfo2().hblks, live, lent, mapped, !!slot);
}

// CHECK: dormant: blocks 0, objects 0, lent 0, mapped 0, slot 0
// CHECK-NEXT: 23: std::free(block) -> ((void)block, (void)0): blocks 1, objects 0, lent 0, mapped 0, slot 0
// CHECK-NEXT: 24: delete pop(slot) -> ((void)pop(slot), (void)0): blocks 0, objects 1, lent 0, mapped 0, slot 0
// CHECK-NEXT: 25: owner.reset(); -> (nothing): blocks 0, objects 1, lent 0, mapped 0, slot 0
// CHECK-NEXT: 26: list.clear(); -> (nothing): blocks 0, objects 3, lent 0, mapped 0, slot 0
// CHECK-NEXT: 27: give_back(1); -> (nothing): blocks 0, objects 0, lent 1, mapped 0, slot 0
// CHECK-NEXT: 28: munmap(page, 4096); -> (nothing): blocks 0, objects 0, lent 0, mapped 1, slot 0
// CHECK-NOT: {{.+}}
