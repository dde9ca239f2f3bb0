// C++11's one-statement constexpr functions and empty constexpr constructors,
// unions, enums, and templates whose operands are classes, arrays or null.
#include <chrono>
#include <complex>
#include <cstdio>
#include <initializer_list>
#include <type_traits>

constexpr int power(int base, unsigned n) { return n == 0 ? 1 : base * power(base, n - 1); }
struct Size {
  constexpr Size(int w, int h) : width(w + 1), height(h > 0 ? h : -h) {}
  constexpr int area() const { return width * height; }
  constexpr bool operator<(const Size &o) const { return area() < o.area(); }
  int width, height;
};
constexpr Size unit(0, 1);
static_assert(power(2, 3) == 8 && Size(1, 2).area() == 4 && unit < Size(3, 3), "");
template <class T> constexpr T larger(const T &a, const T &b) { return a < b ? b : a; }
static_assert(larger(1, 2) == 2 && larger(unit, Size(2, 2)).width == 3, "");
template <class T> auto sum(T a, T b) -> decltype(a + b) { return a + b; }
template <class T> void scale(T &v, int by) { v *= by; }
template <class T> bool isNull(T p) { return p == 0; }
template <class T> T none() { return 0; }
template <class T, int N> T back(T (&all)[N]) { return *(all + N - 1); }
template <class T> struct Flags { T low : 3; void bump() { low += 1; } };
template <class T> void nothing(T v) { return void(v + v); }
template <class T> int build(T a) { Size s(a, a + 1); T copy(a); return s.area() + copy; }
union Word { unsigned whole; unsigned char bytes[4]; };
enum class Level : char { Low = 'a', High };
Level raised(Level l) { return l < Level::High ? Level::High : l; }
static int counter = power(2, 2);
int fresh(int by = counter + 1) { return by; }

int main(int argc, char **) {
  std::complex<double> z(1, 2);
  std::chrono::seconds wait(2);
  int row[] = {1, 2, argc};
  Flags<unsigned> flags = {1};
  Word word = {0x01010101u};
  scale(z, 2), scale(wait, 3), scale(row[0], 4), flags.bump(), nothing(1);
  std::printf("%d %d %d\n", power(argc + 1, 4), Size(argc, -2).area(), larger(Size(argc, 1), unit).width);
  std::printf("%g %d %d %d\n", sum(z, z).imag(), int(sum(wait, wait).count()), sum('a', '\1'), larger(argc, 3));
  std::printf("%d %d %d %d\n", isNull(row), isNull(argc), !none<int *>(), none<int>());
  std::printf("%d %d %d %c %d %d\n", back(row), int(flags.low), word.bytes[1] + row[0], char(raised(Level::Low)), fresh(), build(argc));
}
