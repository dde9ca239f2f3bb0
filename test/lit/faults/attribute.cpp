// RUN: each-fault %s | FileCheck %s --match-full-lines
// FAULTS: faults:
// FAULTS:   - {attribute: Account::balance, model: add, value: 100}
// FAULTS:   - {attribute: Account::balance, model: add, value: 100, at: 2}
// FAULTS:   - {attribute: Account::balance, model: add, value: 100, at: 2, store: true}
// FAULTS:   - {attribute: Account::balance, model: add, value: 100, object: 2}
// FAULTS:   - {attribute: [Account::flags, Box::item], model: add}
#include <cstdio>
#include <initializer_list>
struct Account {
  int read() const { return balance; }
  void deposit(int amount) { balance += amount; }
  int balance;
  unsigned flags : 3;
};
template <class T> struct Box {
  T get() const { return item; }
  T item;
};
int main() {
  Account a = {1, 2}, b = {2, 0};
  a.deposit(4);
  for (const Account *each : {&a, &a, &b})
    std::printf("%d ", each->read());
  std::printf("%d %d %zu", a.flags - 3, Box<int>{7}.get(), sizeof a);
}

// CHECK: dormant: 5 5 2 -1 7 8
// CHECK-NEXT: 13: attribute Account::balance: add value 100: 205 205 102 -1 7 8
// CHECK-NEXT: 13: attribute Account::balance: add value 100, at hit 2: 105 5 2 -1 7 8
// CHECK-NEXT: 13: attribute Account::balance: add value 100, stored, at hit 2: 105 105 2 -1 7 8
// CHECK-NEXT: 13: attribute Account::balance: add value 100, on object 2: 5 5 102 -1 7 8
// CHECK-NEXT: 14: attribute Account::flags: add value 1: 5 5 2 0 7 8
// CHECK-NEXT: 18: attribute Box::item: add value 1: 5 5 2 -1 8 8
// CHECK-NOT: {{.+}}
