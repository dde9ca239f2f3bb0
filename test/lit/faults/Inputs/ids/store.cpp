#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string>
#include <vector>

namespace shop {
enum class Unit { Piece, Gram };

template <class T> T clamp(T Value, T Low, T High) {
  return Value < Low ? Low : Value > High ? High : Value;
}

struct Store {
  int add(const std::string &Name, int Count, Unit Kind) {
    std::lock_guard<std::mutex> Lock(Mutex);
    if (Count <= 0 || Name.empty())
      throw Count;
    Names.push_back(Name);
    Total += clamp(Count, 1, 100) * (Kind == Unit::Gram ? 1 : 50);
    return Total;
  }
  double getMean() const { return Names.empty() ? 0.0 : double(Total) / Names.size(); }
  bool save(const char *Path) const {
    FILE *File = fopen(Path, "w");
    if (!File)
      return false;
    for (unsigned I = 0; I < Names.size(); ++I) {
      if (Names[I][0] == '#')
        break;
      char *Copy = static_cast<char *>(malloc(Names[I].size() + 1));
      strcpy(Copy, Names[I].c_str());
      fwrite(Copy, 1, Names[I].size() & 0xff, File);
      free(Copy);
    }
    return fclose(File) == 0;
  }
  std::vector<std::string> Names;
  std::mutex Mutex;
  int Total = 0;
};
} // namespace shop

int main(int Count, char **Arguments) {
  shop::Store Stock;
  auto Twice = [](int Value) { return Value + Value; };
  Stock.add("tea", Twice(Count), shop::Unit::Piece);
  return !Stock.save(Arguments[0]) && Stock.getMean() > 1;
}
