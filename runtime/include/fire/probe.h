/* The interface for rewritten code. It includes nothing, so that it can precede
   feature-test macros, and it is valid C89 and C++98. In the macros, F names a
   rewritten file's table, K a slot in it, and O the current object. The
   program's own expressions go between a macro and its _END, never into a
   macro's arguments, where directives and __LINE__ would not survive. */
/* NOLINTBEGIN: reserved names cannot collide with the program's. */
#ifndef __FIRE_PROBE_H
#pragma GCC system_header
#define __FIRE_PROBE_H

#ifdef __cplusplus
extern "C" {
typedef bool __fire_bool;
#else
typedef _Bool __fire_bool;
#endif

typedef __UINT64_TYPE__ __fire_u64;

struct __fire_file {
  unsigned char *__state;
  /* The site of each slot. A 0 is the guard of the slots that follow it. */
  const __fire_u64 *__sites;
  unsigned __slots;
  /* The planned faults in this file: each is an id, then a FireFault. */
  unsigned __fault_count;
  const __fire_u64 *__faults;
  const char *__id_list; /* A file with every id of the tree. */
  struct __fire_file *__next;
};

/* An object for a model to change, and the elements that it holds, if any. */
struct __fire_object {
  void *__address;
  __fire_u64 __size;
  void *__data;
  __fire_u64 __count;
  unsigned __element;
  int __read_only;
};

#define __FIRE_API                                                             \
  extern __attribute__((__visibility__("default"), __nothrow__))
#define __FIRE_SLOT_ARGS struct __fire_file *, unsigned
#define __FIRE_ANY const volatile void *

__FIRE_API void __fire_bind(struct __fire_file *);
__FIRE_API void __fire_unbind(struct __fire_file *);
__FIRE_API int __fire_hit(__FIRE_SLOT_ARGS);
__FIRE_API int __fire_hit_on(__FIRE_SLOT_ARGS, __FIRE_ANY);
__FIRE_API int __fire_hit_if(__FIRE_SLOT_ARGS, int);
__FIRE_API __fire_u64 __fire_value(__FIRE_SLOT_ARGS, __fire_u64, unsigned,
                                   __FIRE_ANY);
__FIRE_API __fire_u64 __fire_member(__FIRE_SLOT_ARGS, __fire_u64, unsigned,
                                    __FIRE_ANY);
__FIRE_API void __fire_change(__FIRE_SLOT_ARGS, struct __fire_object *);
__FIRE_API long __fire_fail(__FIRE_SLOT_ARGS, void *, long, int);
__FIRE_API void __fire_discard(void *, int);
__FIRE_API __fire_u64 __fire_shorten(__FIRE_SLOT_ARGS, void *, __fire_u64);
__FIRE_API int __fire_exception(__FIRE_SLOT_ARGS, __FIRE_ANY);
__FIRE_API __fire_u64 __fire_enter(__fire_u64);
__FIRE_API void __fire_leave(__fire_u64 *);
__FIRE_API void __fire_sleep(unsigned);
__FIRE_API int __fire_lock(void);
__FIRE_API void __fire_unlock(int *);

#ifdef __cplusplus
}
#endif

/* A slot starts at 0, which calls the runtime, so probes also work in code that
   runs before the file's constructor. */
#define __FIRE_OFF 1

/* These are for contexts that allow no pragma. Clang warns without a cast
   before a comma, and GCC warns about a cast from void to void. */
#if !defined __cplusplus
#define __FIRE_NONE ((void *)0)
#elif __cplusplus < 201103L
#define __FIRE_NONE __null
#else
#define __FIRE_NONE nullptr
#endif
#ifdef __clang__
#define __FIRE_VOID (void)
#else
#define __FIRE_VOID
#endif

/* Here and below, a one-element array avoids `&`, which the program may have
   overloaded for any type. */
#if defined __cplusplus && __cplusplus >= 202002L
/* A module cannot export code that refers to a static variable. */
#define __FIRE_HIDDEN inline __attribute__((__visibility__("hidden")))
#define __FIRE_WORDS __FIRE_HIDDEN
#else
#define __FIRE_HIDDEN __attribute__((__weak__, __visibility__("hidden")))
#define __FIRE_WORDS static
#endif
#define __FIRE_FILE(F, Slots, Faults, IdList, Words)                           \
  __FIRE_BEGIN_C                                                               \
  __FIRE_WORDS const __fire_u64 F##w[] = {__FIRE_EXPAND Words};                \
  __FIRE_HIDDEN unsigned char F##s[Slots] = {0};                               \
  __FIRE_HIDDEN struct __fire_file F[1] = {                                    \
      {F##s, F##w, Slots, Faults, F##w + Slots, IdList, 0}};                   \
  __attribute__((__constructor__(101))) static void F##b(void) {               \
    __fire_bind(F);                                                            \
  }                                                                            \
  __attribute__((__destructor__(101))) static void F##u(void) {                \
    __fire_unbind(F);                                                          \
  }                                                                            \
  __FIRE_END_C
#define __FIRE_EXPAND(...) __VA_ARGS__

#ifdef __cplusplus
#define __FIRE_BEGIN_C extern "C" {
#define __FIRE_END_C }
#else
#define __FIRE_BEGIN_C
#define __FIRE_END_C
#endif

/* False in a constant evaluation. */
#if !defined __cplusplus
#define __FIRE_IS_ON(State) (State != __FIRE_OFF)
#elif __cplusplus < 201103L
#define __FIRE_IS_ON(State)                                                    \
  (!__builtin_is_constant_evaluated() && State != __FIRE_OFF)
#else
/* One function makes both tests. GCC would fold the first alone to true in a
   lambda's init-capture, and warns of it where a default argument is used. */
extern "C++" inline __attribute__((__always_inline__)) constexpr bool
__fire_is_on(const unsigned char &__state) noexcept {
  return !__builtin_is_constant_evaluated() && __state != __FIRE_OFF;
}
#define __FIRE_IS_ON(State) ::__fire_is_on(State)
#endif

/* Clang attaches a built-in to the module that first uses it, and finds it
   ambiguous in an importer. This attaches them to the global module. */
#if defined __clang__ && defined __cplusplus && __cplusplus >= 202002L
typedef __decltype(__builtin_expect(0, 0) + __builtin_expect_with_probability(
                                                0, 0, 1.0)) __fire_built_ins;
#endif

#define __FIRE_IS_ENABLED(F, K)                                                \
  (__builtin_expect(__FIRE_IS_ON(F##s[K]), 0) != 0)
#define __FIRE_ARMED(F, K)                                                     \
  (__builtin_expect_with_probability(__FIRE_IS_ON(F##s[K]), 0, 1.0) != 0)

/* Mutants: true when the mutated code should run. In a coverage run, Differs
   reports whether the mutant would compute a different value at this hit. */
#define __FIRE_HIT(F, K) (__FIRE_IS_ENABLED(F, K) && __fire_hit(F, K))
#define __FIRE_HIT_ON(F, K, O)                                                 \
  (__FIRE_IS_ENABLED(F, K) && __fire_hit_on(F, K, O))
#define __FIRE_HIT_IF(F, K, Differs)                                           \
  (__FIRE_IS_ENABLED(F, K) && __fire_hit_if(F, K, Differs))

/* The type code of a scalar: its FireKind, whether it points to constant data,
   and its size. A long double is passed as a double. */
#define __FIRE_TYPE(Kind, Size) ((Kind) << 8 | (Size))
#define __FIRE_CONSTANT_DATA 0x80

#define __FIRE_FAIL(F, K, Stream, Result, Errno)                               \
  __fire_fail(F, K, Stream, Result, Errno)
#define __FIRE_SHORTEN(F, K, Stream) __fire_shorten(F, K, Stream, (
#define __FIRE_LOCK(K, Hit)                                                    \
  int __fire_l##K __attribute__((__cleanup__(__fire_unlock), __unused__)) =    \
      Hit && __fire_lock();
#define __FIRE_CALLER(Name, Id)                                                \
  __fire_u64 Name __attribute__((__cleanup__(__fire_leave), __unused__)) =     \
      __fire_enter(Id);

/* A buffer argument with its length in another argument. */
#define __FIRE_BUFFER(F, K, O, Data, Count, ReadOnly)                          \
  (__FIRE_IS_ENABLED(F, K) && __fire_hit_on(F, K, O) ? __extension__({         \
    struct __fire_object __o[1] = {{0, 0, 0, 0, 1, ReadOnly}};                 \
    __o->__data = (void *)Data;                                                \
    __o->__count = Count;                                                      \
    __fire_change(F, K, __o);                                                  \
    Data = (__typeof__(Data))__o->__data;                                      \
    Count = (__typeof__(Count))__o->__count;                                   \
    (void)0;                                                                   \
  })                                                                           \
                                                     : (void)0)

/* Corrupts the variable V in place. */
#define __FIRE_SLOT(F, K, O, V)                                                \
  (__FIRE_VOID(__FIRE_IS_ENABLED(F, K) ? __FIRE_UPDATE(F, K, O, V) : (void)0))

#include "probe-quiet.h"
#ifdef __cplusplus
#include "probe-c++.h"
#else
#include "probe-c.h"
#endif

#endif

/* These analyses track locks and objects along every path, including those of
   switched mutants, and warn in the program's code. Outside the include guard,
   as the program may have restored its warnings since the last rewritten
   file. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wconsumed"
#pragma clang diagnostic ignored "-Wthread-safety"
#endif
/* NOLINTEND */
