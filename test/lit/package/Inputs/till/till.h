#ifndef TILL_H
#define TILL_H
struct Till {
  static int total(int Price);
  static int discount(int Price);
  static int change(int Paid) { return Paid - 4; }
  static constexpr int width(int Half) { return Half * 2; }
};
#endif
