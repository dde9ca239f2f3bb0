// Concepts, ranges, designated initialisers, source locations, template lambdas,
// awaitables with results, and constexpr code that allocates.
#include <algorithm>
#include <compare>
#include <concepts>
#include <coroutine>
#include <cstdio>
#include <optional>
#include <source_location>
#include <span>
#include <string>
#include <variant>
#include <vector>

struct Options { int width = 2 * 4; bool wrap = false; auto operator<=>(const Options &) const = default; };
struct Task {
  struct promise_type {
    static inline int result;
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_value(int v) { result = v; }
    void unhandled_exception() {}
  };
};
struct Ready : std::suspend_never { int v; int await_resume() const { return v; } };
Task add(int a, int b) {
  int first = co_await Ready{{}, a + 1};
  if (first > 2) [[unlikely]] co_return 0;
  co_return first + co_await Ready{{}, b * 2};
}
unsigned line(std::source_location at = std::source_location::current()) { return at.line(); }
constexpr int total(int n) {
  std::vector<int> all;
  for (int i = 0; i < n; ++i) all.push_back(i * 2);
  int sum = 0;
  for (const int &v : all) sum += v;
  return sum;
}
static_assert(total(3) == 6);
auto halve(std::integral auto v) { return v / 2; }
consteval int checked(int v) { return v > 0 ? v : throw 0; }
struct Positive { consteval Positive(int v) : value(v + 0) {} int value; };
int take(Positive p) { return p.value; }
template <class T> int viaTemplate(T v) { return v + take(2) + checked(3); }
std::optional<std::string> word(bool any) { if (!any) return std::nullopt; return "word"; }
template <class... F> struct Either : F... { using F::operator()...; };
template <class... F> Either(F...) -> Either<F...>;

int main(int argc, char **) {
  Options a{.width = argc + 1}, b{.wrap = true};
  std::vector<int> v{3, 1, 2};
  std::ranges::sort(v, [](auto x, auto y) { return x > y; });
  auto size = []<class T>(std::span<T> s) { return s.size() * sizeof(T); };
  std::variant<int, double> number = 1.5;
  add(argc, 3);
  std::printf("%d %d %d %u\n", a < b, (a <=> b) == 0, Task::promise_type::result, line() +
                                                                                 line());
  std::printf("%d %d %ld %d %d\n", total(argc + 3), halve(9), halve(9L), take(1 + 1), viaTemplate(argc));
  std::printf("%zu %s %d\n", size(std::span(v)), word(argc)->c_str(),
              std::visit(Either{[](int i) { return i + 1; }, [](double d) { return int(d * 2); }}, number));
}
