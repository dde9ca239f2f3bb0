// RUN: each-fault %s -- -std=c++20 | FileCheck %s --match-full-lines
// FAULTS: faults:
// FAULTS:   - {argument: [text.s, buffer.data, owned.s, referred.s, viewed.s, spanned.s], model: truncate}
// FAULTS:   - {argument: [text.s, referred.s], model: [empty, corrupt]}
// FAULTS:   - {return: made, model: truncate, length: 1}
// FAULTS:   - {attribute: Note::body, model: empty}
#include <cstdio>
#include <span>
#include <string>
#include <string_view>
// Prints a length, and how many characters are not as they were.
static void show(std::string_view s) {
  int wrong = 0;
  for (char c : s)
    wrong += c != 'x';
  std::printf("%zu%.*s ", s.size(), wrong, "!!!!");
}
void text(const char *s) { show(s); }
void buffer(const void *data, size_t size) { show({static_cast<const char *>(data), size}); }
void owned(std::string s) { show(s); }
void referred(const std::string &s) { show(s); }
void viewed(std::string_view s) { show(s); }
void spanned(std::span<const char> s) { show({s.data(), s.size()}); }
std::string made() { return "xxxx"; }
struct Note { std::string body; };
int main() {
  std::string own = "xxxx";
  text("xxxx"), buffer("xxxx", 4), owned(own), referred(own), viewed(own), spanned(own);
  Note note{own};
  show(made()), show(note.body), show(own);
}

// CHECK: dormant: 4 4 4 4 4 4 4 4 4
// CHECK-NEXT: 18: argument text.s: truncate length half: 2 4 4 4 4 4 4 4 4
// CHECK-NEXT: 19: argument buffer.data: truncate length half: 4 2 4 4 4 4 4 4 4
// CHECK-NEXT: 20: argument owned.s: truncate length half: 4 4 2 4 4 4 4 4 4
// CHECK-NEXT: 21: argument referred.s: truncate length half: 4 4 4 2 4 4 4 4 4
// CHECK-NEXT: 22: argument viewed.s: truncate length half: 4 4 4 4 2 4 4 4 4
// CHECK-NEXT: 23: argument spanned.s: truncate length half: 4 4 4 4 4 2 4 4 4
// CHECK-NEXT: 18: argument text.s: empty: 0 4 4 4 4 4 4 4 4
// CHECK-NEXT: 21: argument referred.s: empty: 4 4 4 0 4 4 4 4 4
// CHECK-NEXT: 18: argument text.s: corrupt: 4! 4 4 4 4 4 4 4 4
// CHECK-NEXT: 21: argument referred.s: corrupt: 4 4 4 4! 4 4 4 4 4
// CHECK-NEXT: 24: return made: truncate length 1: 4 4 4 4 4 4 1 4 4
// CHECK-NEXT: 25: attribute Note::body: empty: 4 4 4 4 4 4 4 0 4
// CHECK-NOT: {{.+}}
