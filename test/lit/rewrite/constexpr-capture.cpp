// A mutant in an init-capture leaves its lambda usable at compile time, with a campaign's flags too.
// RUN: project %t %s && cd %t && fire-rewrite --out out constexpr-capture.cpp -- -std=c++23
// RUN: sites out | grep 'constexpr-capture.cpp:9 constant'
// RUN: g++ -std=c++23 -fsyntax-only -w -D__FIRE_NO_PRAGMAS $(pkg-config --cflags fire-runtime) out/constexpr-capture.cpp

template <int... Values> constexpr int getSum() {
  static constexpr auto Sum = [] {
    int Total = 0;
    auto Add = [Count = 0, &Total](const auto &Value) mutable { Total += Value + Count++; };
    (Add(Values), ...);
    return Total;
  }();
  return Sum;
}
static_assert(getSum<2, 3>() == 6);
