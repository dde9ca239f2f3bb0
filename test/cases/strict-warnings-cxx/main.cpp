// Members of every kind under many warnings: private result types, virtual and
// ref-qualified methods, unused parameters, and code that names its own place.
#include <algorithm>
#include <array>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <sys/stat.h>
#include <vector>

namespace {
class List {
  struct Cell { int value; Cell *next; };
  enum State { Empty, Filled };
  Cell *head = nullptr;
  Cell *last() const;
  State state() const { return head ? Filled : Empty; }

public:
  ~List() { while (Cell *gone = head) { head = gone->next; delete gone; } }
  List &add(int value) & { head = new Cell{value, head}; return *this; }
  int oldest() const noexcept { return state() == Filled ? last()->value : -1; }
  explicit operator bool() const { return head != nullptr; }
  friend int operator+(const List &l, int more) { return l.head->value + more; }
};
List::Cell *List::last() const {
  Cell *at = head;
  while (at->next) at = at->next;
  return at;
}
struct Shape { virtual ~Shape() = default; virtual Shape *self() { return this; } virtual int area(int) const = 0; };
struct Square final : Shape {
  Square *self() override { return this; }
  int area(int side) const override { return side * side; }
};
struct stat *nothing(struct stat *s) { return s; }
const char *caller(const char *name = __builtin_FUNCTION()) { return name; }
const char *asks(int skip) { return caller() + skip; }
[[nodiscard]] std::size_t length(std::string text, [[maybe_unused]] int spare) { text += "!"; return text.size(); }
[[noreturn]] void stop(int status) { std::fflush(stdout); std::_Exit(status); }
int checked(int v) { if (v >= 0) return v; stop(1); }
template <class T, std::size_t N> T &at(std::array<T, N> &all, std::size_t i) { return all[i % N]; }
template <class It> auto span(It first, It last) { return last - first; }
template <class T> struct Base { T base = T(1) + 1; T get() const { return base; } };
template <class T> struct Derived : Base<T> { int twice() const { return static_cast<int>(this->get() + this->base); } };
unsigned char narrow(unsigned char a, unsigned char b) { a = static_cast<unsigned char>(a + b); return a; }
} // namespace

int main() {
  List list;
  list.add(1).add(2);
  std::unique_ptr<Shape> shape = std::make_unique<Square>();
  std::vector<int> v{3, 1, 2};
  std::sort(v.begin(), v.end(), [](int a, int b) { return a > b; });
  std::map<std::string, std::function<int(int)>> table{{"inc", [](int x) { return x + 1; }}};
  std::array<long, 2> pair{{4, 5}};
  at(pair, 3) -= 1;
  if (auto found = table.find("inc"); found != table.end() && list) std::printf("%d ", found->second(v[0]));
  std::printf("%d %d %d %d %s\n", list.oldest(), list + 3, shape->self()->area(3), !nothing(nullptr), asks(1));
  std::printf("%zu %d %ld %td %td\n", length("ab", 0), checked(2), pair[1], span(v.begin(), v.end()), span(&v[0], &v[2]));
  ::printf("%d %d %d\n", Derived<int>().twice(), Derived<double>().twice(), narrow(200, 100));
}
