// The example of the first paper on FIRE, by Leske and Martins.
#include <iostream>

// NOLINTBEGIN(readability-identifier-naming): the names are the paper's.
class Person {
public:
  explicit Person(int i) : age(i) {}
  int BirthdayComes();

private:
  int age;
};
// NOLINTEND(readability-identifier-naming)

int Person::BirthdayComes() {
  age++;
  return age;
}

int main() {
  Person Someone(20);
  for (int Year = 0; Year < 3; ++Year)
    std::cout << "age " << Someone.BirthdayComes() << '\n';
}
