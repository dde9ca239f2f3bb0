/* The value probes of C. They pass values in registers: taking an address would
   slow the dormant code of the same function. */
/* NOLINTBEGIN */
#pragma GCC system_header

#define __FIRE_CLASS(V) __builtin_classify_type(V)
#define __FIRE_IS(V, Type) __builtin_types_compatible_p(__typeof__(V), Type)
#define __FIRE_IS_REAL(V) (__FIRE_CLASS(V) == 8)
#define __FIRE_IS_POINTER(V) (__FIRE_CLASS(V) == 5)
#define __FIRE_AS_NUMBER(V) __builtin_choose_expr(__FIRE_IS_POINTER(V), 0, V)
#define __FIRE_KIND(V)                                                         \
  (__FIRE_IS_REAL(V)                         ? 8                               \
   : __FIRE_IS_POINTER(V)                    ? 16                              \
   : __FIRE_IS(V, _Bool)                     ? 4                               \
   : (__typeof__(__FIRE_AS_NUMBER(V)))-1 > 0 ? 2                               \
                                             : 1)

/* Passes V through the runtime function Entry, and yields the result. */
#define __FIRE_PASS(Entry, F, K, O, V)                                         \
  __extension__({                                                              \
    union {                                                                    \
      __fire_u64 __bits;                                                       \
      __typeof__(__builtin_choose_expr(sizeof(V) > 8, 0.0, V)) __value;        \
    } __u = {0};                                                               \
    __fire_u64 __old;                                                          \
    __u.__value = V;                                                           \
    __old = __u.__bits;                                                        \
    __u.__bits =                                                               \
        Entry(F, K, __old,                                                     \
              __FIRE_TYPE(__FIRE_KIND(V), sizeof __u.__value) |                \
                  (__FIRE_IS(V, const char *) ? __FIRE_CONSTANT_DATA : 0),     \
              O);                                                              \
    sizeof(V) > 8 && __u.__bits == __old ? V : __u.__value;                    \
  })

/* clang-format off */
#define __FIRE_AS(F, K, O, Type)                                               \
  __extension__({ __auto_type __v##K = ((void)0, (Type)(
#define __FIRE_VALUE(F, K, O)                                                  \
  __extension__({ __auto_type __v##K = ((void)0, (
#define __FIRE_VALUE_END(F, K, O) ));                                          \
    if (__FIRE_IS_ENABLED(F, K))                                                      \
      __v##K = __FIRE_PASS(__fire_value, F, K, O, __v##K);                     \
    __v##K; })
#define __FIRE_AS_END __FIRE_VALUE_END
#define __FIRE_NULL(F, K, O) __FIRE_VALUE(F, K, O) (void *)0
#define __FIRE_NULL_END __FIRE_VALUE_END

/* A member whose address the trigger or the model needs. */
#define __FIRE_MEMBER(F, K, O) __extension__({ __auto_type __p##K = &(
#define __FIRE_MEMBER_END(F, K, O) );                                          \
    __auto_type __v##K = ((void)0, *__p##K);                                   \
    if (__FIRE_IS_ENABLED(F, K))                                                      \
      __v##K = __FIRE_PASS(__fire_member, F, K, __p##K, __v##K);               \
    __v##K; })

/* A struct, for user-defined models. Yields the same lvalue. */
#define __FIRE_OBJECT(F, K, O, Form) (*__extension__({ __auto_type __p##K = &(
#define __FIRE_OBJECT_END(F, K, O) );                                          \
    if (__FIRE_IS_ENABLED(F, K) && __fire_hit_on(F, K, __p##K)) {                    \
      struct __fire_object __o = {0, sizeof *__p##K, 0, 0, 0, 0};              \
      __o.__address = (void *)__p##K;                                          \
      __fire_change(F, K, &__o);                                              \
    }                                                                          \
    __p##K; }))
#define __FIRE_RESULT(F, K, O, Form, Type) __extension__({ __auto_type __r##K = (
#define __FIRE_RESULT_END(F, K, O) );                                          \
    __FIRE_OBJECT(F, K, O, 0) __r##K __FIRE_OBJECT_END(F, K, O); })

#define __FIRE_UPDATE(F, K, O, V)                                              \
  __extension__({ __auto_type __w = ((void)0, V);                              \
    (void)(V = __FIRE_PASS(__fire_value, F, K, O, __w)); })
#define __FIRE_DECLARE_COPY(F, K, O, V)                                                \
  __typeof__(V) __fire_c##K = __FIRE_VALUE(F, K, O) V __FIRE_VALUE_END(F, K, O);
/* clang-format on */
#define __FIRE_SHADOW(K, V) __typeof__(V) V = __fire_c##K;

/* These begin the definitions of a function's copies. Inline omits a copy from
   a unit that does not use the function. Clang can warn about a call to a
   function marked unused. */
#define __FIRE_COPY(Result, ...)                                               \
  static __inline__ __attribute__((__VA_ARGS__)) __typeof__(Result)
#define __FIRE_PROBED(Result) __FIRE_COPY(Result, __noinline__, __cold__)
#define __FIRE_FORCED(Result) __FIRE_COPY(Result, __always_inline__)
#define __FIRE_HELPER(Result) __FIRE_COPY(Result, )
#define __FIRE_NAME(Prefix, Name) __FIRE_PASTE(Prefix, Name)
#define __FIRE_PASTE(Prefix, Name) Prefix##Name

/* In C89 only a declaration can precede the function's declarations. */
#define __FIRE_FIRST(Name, Action)                                             \
  int __fire_##Name __attribute__((__unused__)) = (Action, 0);
/* NOLINTEND */
