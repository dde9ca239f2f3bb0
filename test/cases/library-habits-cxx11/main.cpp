// Lambdas that deduce their result, enumerators that are hard to name, a `const T &` whose T is a
// reference, an operator& that takes anything, a result that keeps an address, a pasted number,
// initialisers whose mutants invite warnings, and a lock guard that a function returns.
#include <cstdio>
#include <functional>
#include <string>

namespace lib {
namespace {
enum Found { Missing = 1, Present };
Found look(int key) { return key > 2 ? Present : Missing; }
} // namespace

inline namespace v1 {
enum Side { Left, Right };
Side sideOf(int x) { return x < 0 ? Left : Right; }
} // namespace v1

enum class Flags : unsigned;
Flags join(Flags a, Flags b) { return Flags(unsigned(a) | unsigned(b)); }
enum class Flags : unsigned { Read = 1, Write = 2 };

template <class T> struct Matcher {
  bool matches(const T &x) const { return above(x); }
  bool above(const T &x) const { return x > 1; }
};

template <class T> std::reference_wrapper<T> second(T *items) { return items[1]; }

enum Width { Width8 = 1, Width16 };
#define FITS(value, bits) if (!((value) >> (bits))) return Width##bits
Width widthOf(unsigned n) {
  FITS(n, 8);
  return Width16;
}

struct Options {
  unsigned char little() const { return 1; }
  bool wanted;
};
int limit(int most = 7) { return most; }
class Archive {
public:
  Archive(const Options *options, int level)
      : flag(&options->wanted), on(options && level > 0 && level < 9), swaps(options->little() ^ 1) {}
  template <class T> explicit Archive(T level) : flag(nullptr), on(level > 0 && level < 9 && level != 4) {}
  const bool *flag;
  bool on, spare = on && flag && limit();
  int swaps = 0;
};

struct LockGuard {
  LockGuard() = default;
  LockGuard(const LockGuard &) = default;
  ~LockGuard() {}
};
LockGuard lock() { return LockGuard(); }
int guarded() {
  const auto held = lock();
  if (limit() > 1)
    return 1;
  return 0;
}

int half(const int &&x) { return x / 2; }

namespace greedy {
struct Nothing {};
template <class T> Nothing operator&(T &&) { return {}; }
struct Counter {
  int total;
  int add(int more) { return total += more; }
};
} // namespace greedy
} // namespace lib

int main() {
  int three = 3;
  auto name = [](int n) { return std::string(std::size_t(n), 'x'); };
  auto place = [&](bool wanted) { return wanted ? &three : nullptr; };
  lib::greedy::Counter counter{1};
  std::printf("%d %d %u\n", lib::look(three), lib::sideOf(three), unsigned(join(lib::Flags::Read, lib::Flags::Write)));
  std::printf("%d %d %d\n", lib::Matcher<int &>().matches(three), lib::Matcher<int>().matches(1), lib::half(8));
  std::printf("%s %d %d\n", name(2).c_str(), *place(true), counter.add(2));
  lib::Options options{true};
  std::printf("%d %d %d\n", lib::Archive(&options, 3).spare, lib::Archive(4).on, lib::guarded());
  int pair[] = {4, 5};
  std::printf("%d %d\n", &lib::second(pair).get() == pair + 1, lib::widthOf(300));
}
