// Static members that are declared and never defined: a program links only while nothing takes
// their address. Also rvalue references, and checking macros that quote their arguments.
#include <algorithm>
#include <cstdio>

struct Limits {
  static const int Least = 3;
  static constexpr int Most = 40;
  static constexpr double Scale = 1.5;
  static constexpr const char *Unit = "mm";
};

template <class A, class B> void expect(const char *Text, const A &Left, const B &Right) {
  std::printf("%s: %d\n", Text, Left <= Right);
}
#define EXPECT_LE(Left, Right) expect(#Left " <= " #Right, Left, Right)

static int consume(int &&Value) { return Value; }
#define CONSUMED(Value) std::printf("%s is %d\n", #Value, consume(Value))

static int span(int From, int To) { return To - From; }

template <class T> T widen(T Value, const int Margin) {
  EXPECT_LE(Value, Limits::Most + Margin);
  Value += Limits::Least;
  return Value * Limits::Most - Limits::Least;
}

static int pick(bool Large, const int Fallback) {
  int Chosen = Limits::Least;
  if (Large)
    Chosen = Limits::Most;
  if (Limits::Least && Chosen > Limits::Most)
    return Limits::Most;
  return span(Limits::Least, Chosen) + span(Limits::Most, Fallback);
}

static const char *unit() { return Limits::Unit; }

int main() {
  int Used = 7;
  EXPECT_LE(Used, Limits::Most + Limits::Most / 10);
  EXPECT_LE(Limits::Scale * 2, Used - 1);
  CONSUMED(Used + 1);
  std::printf("%d %d %d %ld %s\n", span(Limits::Least, Limits::Most),
              std::max(Limits::Most - 1, Used), pick(true, 50), widen(2L, 1), unit());
}
