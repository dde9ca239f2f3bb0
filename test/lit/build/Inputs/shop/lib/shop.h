#ifndef SHOP_H
#define SHOP_H
#define API __attribute__((visibility("default")))
int total(int price, int count);
API int discount(int price);
static inline int change(int paid, int price) { return paid - price; }
#endif
