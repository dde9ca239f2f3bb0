/* Defines a fault model for a user-defined type:

     #include <fire/model.h>
     #include "money.h"

     FIRE_MODEL(lose_cents, struct money, Value) { Value->cents = 0; }

   A fault selects it by `model: lose_cents` and `header: path/to/this.h`. The
   body runs at each injection, and changes the object in place. */
/* NOLINTBEGIN */
#ifndef __FIRE_MODEL_H
#define __FIRE_MODEL_H
#pragma GCC system_header

#include "probe.h"

__FIRE_BEGIN_C
__FIRE_API void __fire_add_model(const char *, __fire_u64, void (*)(void *));
__FIRE_END_C

#define FIRE_MODEL(Name, Type, Value)                                          \
  static void __fire_body_##Name(Type *);                                      \
  static void __fire_call_##Name(void *__object) {                             \
    __fire_body_##Name((Type *)__object);                                      \
  }                                                                            \
  __attribute__((__constructor__(101))) static void __fire_add_##Name(void) {  \
    __fire_add_model(#Name, sizeof(Type), __fire_call_##Name);                 \
  }                                                                            \
  static void __fire_body_##Name(Type *Value)

#endif
/* NOLINTEND */
