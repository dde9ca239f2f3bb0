/* The value probes of C++. Every name is reserved, because the program may
   define any other name as a macro. */
/* NOLINTBEGIN */
#pragma GCC system_header

#if __cplusplus >= 201103L
#define __FIRE_CONSTEXPR constexpr
#define __FIRE_NOEXCEPT noexcept
#else
#define __FIRE_CONSTEXPR
#define __FIRE_NOEXCEPT throw()
#endif

extern "C++" {
namespace __fire {

template <bool, class _Tp = void> struct __enable_if_true {};
template <class _Tp> struct __enable_if_true<true, _Tp> {
  typedef _Tp __type;
};

/* The FireKind of _Tp, or 0 if it is not a scalar that probes support. */
template <class _Tp> struct __kind;
template <class _Tp, bool> struct __enum_kind {
  enum { __value = 0 };
};
template <class _Tp>
struct __enum_kind<_Tp, true> : __kind<__underlying_type(_Tp)> {};
template <class _Tp> struct __kind : __enum_kind<_Tp, __is_enum(_Tp)> {};
template <class _Tp> struct __kind<const _Tp> {
  enum { __value = 0 };
};
template <class _Tp> struct __kind<volatile _Tp> {
  enum { __value = 0 };
};
template <class _Tp> struct __kind<const volatile _Tp> {
  enum { __value = 0 };
};
template <class _Tp> struct __kind<_Tp *> {
  enum { __value = 16 };
};

#define __FIRE_KIND(Type, Kind)                                                \
  template <> struct __kind<Type> {                                            \
    enum { __value = Kind };                                                   \
  };
#define __FIRE_INTEGER(Type) __FIRE_KIND(Type, (Type) - 1 > 0 ? 2 : 1)
#define __FIRE_INTEGERS(Type)                                                  \
  __FIRE_KIND(signed Type, 1) __FIRE_KIND(unsigned Type, 2)
/* clang-format off */
__FIRE_INTEGERS(char) __FIRE_INTEGERS(short) __FIRE_INTEGERS(int)
__FIRE_INTEGERS(long) __FIRE_INTEGERS(long long)
__FIRE_INTEGER(char) __FIRE_INTEGER(wchar_t) __FIRE_KIND(bool, 4)
__FIRE_KIND(float, 8) __FIRE_KIND(double, 8) __FIRE_KIND(long double, 8)
#if __cplusplus >= 201103L
__FIRE_INTEGER(char16_t) __FIRE_INTEGER(char32_t)
#endif
#ifdef __cpp_char8_t
__FIRE_INTEGER(char8_t)
#endif

template <class _Tp> struct __storage_type { typedef _Tp __type; };
template <> struct __storage_type<long double> { typedef double __type; };
/* clang-format on */

template <class _Tp>
inline __attribute__((__always_inline__)) _Tp __pass(bool __stores,
                                                     __fire_file *__f,
                                                     unsigned __k,
                                                     __FIRE_ANY __o,
                                                     _Tp __v) __FIRE_NOEXCEPT {
  typename __storage_type<_Tp>::__type __storage = __v;
  __fire_u64 __before = 0;
  __builtin_memcpy(&__before, &__storage, sizeof __storage);
  __fire_u64 __after = (__stores ? __fire_member : __fire_value)(
      __f, __k, __before,
      __FIRE_TYPE(__kind<_Tp>::__value, sizeof __storage) |
          (__is_same(_Tp, const char *) ? __FIRE_CONSTANT_DATA : 0),
      __o);
  __builtin_memcpy(&__storage, &__after, sizeof __storage);
  return sizeof __v > 8 && __after == __before ? __v : __storage;
}

template <class _Tp>
__attribute__((__noinline__, __cold__)) _Tp __inject(__fire_file *__f,
                                                     unsigned __k,
                                                     __FIRE_ANY __o,
                                                     _Tp __v) __FIRE_NOEXCEPT {
  return __pass(false, __f, __k, __o, __v);
}

template <class _Tp>
inline __attribute__((__always_inline__)) __FIRE_CONSTEXPR _Tp
__probe(bool __is_enabled, __fire_file *__f, unsigned __k, __FIRE_ANY __o,
        _Tp __v) __FIRE_NOEXCEPT {
  return __is_enabled ? __fire::__inject(__f, __k, __o, __v) : __v;
}

template <class _Tp>
_Tp __member(__fire_file *__f, unsigned __k, const _Tp *__p) {
  return __pass(true, __f, __k, __p, *__p);
}

/* In a template the operand may not be scalar. The comma is then the built-in
   one, which keeps its type, value category and copy elision. */
struct __probe_context {
  __FIRE_CONSTEXPR __probe_context(bool __a, __fire_file *__f, unsigned __k,
                                   __FIRE_ANY __o)
      : __is_enabled(__a), __file(__f), __slot(__k), __subject(__o) {}
  template <class _Tp>
  __FIRE_CONSTEXPR typename __enable_if_true<__kind<_Tp>::__value != 0, _Tp>::__type operator,(
      const _Tp &__v) const {
    return __is_enabled ? __fire::__inject(__file, __slot, __subject, __v)
                        : __v;
  }
  /* For a null pointer constant, which has no type of its own. */
  template <class _Tp> __FIRE_CONSTEXPR operator _Tp *() const {
    return __is_enabled ? __fire::__inject(__file, __slot, __subject, (_Tp *)0)
                        : 0;
  }
  bool __is_enabled;
  __fire_file *__file;
  unsigned __slot;
  __FIRE_ANY __subject;
};

template <class _Tp>
inline __attribute__((__always_inline__))
typename __enable_if_true<__kind<_Tp>::__value != 0>::__type
__update(__fire_file *__f, unsigned __k, __FIRE_ANY __o, _Tp &__v) {
  _Tp __after = __fire::__inject(__f, __k, __o, __v);
  /* A reference may be to memory that other threads read. */
  if (__after != __v || __kind<_Tp>::__value == 8)
    __v = __after;
}
template <class _Tp>
void __update(__fire_file *, unsigned, __FIRE_ANY, const _Tp &) {}

/* How a model accesses an object: as opaque memory, or through the elements
   that it owns or views. */
template <class _Tp> __fire_object __describe_object(_Tp &__v) {
  __fire_object __o = {__builtin_addressof(__v), sizeof __v, 0, 0, 0, 0};
  return __o;
}
template <class _Tp> int __is_constant(_Tp *) {
  return __is_same(_Tp, const _Tp);
}
struct __opaque {
  template <class _Tp>
  static void __change(__fire_file *__f, unsigned __k, _Tp &__v) {
    __fire_object __o = __describe_object(__v);
    __fire_change(__f, __k, &__o);
  }
};
struct __owner {
  template <class _Tp>
  static void __change(__fire_file *__f, unsigned __k, _Tp &__v) {
    __fire_object __o = __describe_object(__v);
    __fire_u64 __count = __o.__count = __v.size();
    __o.__data = __count ? &__v[0] : 0;
    __o.__element = sizeof __v[0];
    __fire_change(__f, __k, &__o);
    if (__o.__count != __count)
      __v.resize(__o.__count);
  }
};
struct __view {
  template <class _Tp>
  static void __change(__fire_file *__f, unsigned __k, _Tp &__v) {
    __fire_object __o = __describe_object(__v);
    __fire_u64 __count = __o.__count = __v.size();
    void *__data = __o.__data = (void *)__v.data();
    __o.__element = sizeof __v[0];
    __o.__read_only = __fire::__is_constant(__v.data());
    __fire_change(__f, __k, &__o);
    if (__o.__count != __count || __o.__data != __data)
      __v = _Tp((__typeof__(__v.data()))__o.__data, __o.__count);
  }
};

template <class _Form, class _Tp>
_Tp &__object(__fire_file *__f, unsigned __k, __FIRE_ANY __o, _Tp &__v) {
  if (__fire_hit_on(__f, __k, __o ? __o : __builtin_addressof(__v)))
    _Form::__change(__f, __k, __v);
  return __v;
}
template <class _Form, class _Tp>
const _Tp &__object(__fire_file *__f, unsigned __k, __FIRE_ANY __o,
                    const _Tp &__v) {
  return __fire::__object<_Form>(__f, __k, __o, const_cast<_Tp &>(__v));
}
template <class _Form, class _Tp>
_Tp __result(__fire_file *__f, unsigned __k, __FIRE_ANY __o, _Tp __v) {
  __fire::__object<_Form>(__f, __k, __o, __v);
  return __v;
}

/* Holds the modified copy of a constant argument, so that the caller's object
   is unchanged. */
template <class _Tp> struct __copy {
  __copy() : __stored_value(0) {}
  ~__copy() { delete __stored_value; }
  template <class _Form>
  const _Tp &__get_value(_Form, __fire_file *__f, unsigned __k, __FIRE_ANY __o,
                         const _Tp &__v) {
    if (!__fire_hit_on(__f, __k, __o))
      return __v;
    __stored_value = new _Tp(__v);
    _Form::__change(__f, __k, *__stored_value);
    return *__stored_value;
  }
  _Tp *__stored_value;
};
template <class _Tp> struct __copy<const _Tp> : __copy<_Tp> {};

/* The same for a scalar that is passed by constant reference. */
template <class _Tp, bool = __kind<_Tp>::__value != 0> struct __scalar_copy {
  __FIRE_CONSTEXPR const _Tp &__get_value(__probe_context,
                                          const _Tp &__v) const {
    return __v;
  }
};
template <class _Tp> struct __scalar_copy<_Tp, true> {
  __FIRE_CONSTEXPR const _Tp &__get_value(__probe_context __t,
                                          const _Tp &__v) const {
    return __t.__is_enabled
               ? const_cast<__scalar_copy *>(this)->__copy_and_probe(__t, __v)
               : __v;
  }
  const _Tp &__copy_and_probe(__probe_context __t, const _Tp &__v) {
    __stored_value =
        __fire::__inject(__t.__file, __t.__slot, __t.__subject, __v);
    return __stored_value == __v ? __v : __stored_value;
  }
  _Tp __stored_value;
};
template <class _Tp>
struct __scalar_copy<const _Tp, false> : __scalar_copy<_Tp> {};

/* A thread-private mutex, for a lock guard that must exclude no thread. */
template <class _Tp> _Tp *__get_private_mutex(_Tp *) {
  static __thread _Tp *__all;
  static __thread unsigned __used;
  if (!__all)
    __all = new _Tp[64];
  return &__all[__used++ % 64];
}

/* The standard library's throw helpers, declared by symbol name to avoid
   including a header. */
#define __FIRE_THROWER(Name, Arguments, Symbol)                                \
  __attribute__((__noreturn__, __visibility__("default"))) void Name           \
      Arguments __asm__(Symbol);
__FIRE_THROWER(__bad_alloc, (), "_ZSt17__throw_bad_allocv")
__FIRE_THROWER(__runtime_error, (const char *),
               "_ZSt21__throw_runtime_errorPKc")
__FIRE_THROWER(__logic_error, (const char *), "_ZSt19__throw_logic_errorPKc")
__FIRE_THROWER(__out_of_range, (const char *), "_ZSt20__throw_out_of_rangePKc")

/* The numbers follow the choices of the throw model, from 1. */
inline void __raise(int __exception_kind) {
  if (__exception_kind == 1)
    __runtime_error("injected fault");
  if (__exception_kind == 2)
    __logic_error("injected fault");
  if (__exception_kind == 3)
    __out_of_range("injected fault");
  if (__exception_kind == 4)
    __bad_alloc();
}

} /* namespace __fire */
}

#define __FIRE_CONTEXT(F, K, O)                                                \
  ::__fire::__probe_context(__FIRE_IS_ENABLED(F, K), F, K, O)
/* clang-format off */
#define __FIRE_VALUE(F, K, O) ::__fire::__probe(__FIRE_IS_ENABLED(F, K), F, K, O, (
#define __FIRE_VALUE_END(F, K, O) ))
#define __FIRE_AS(F, K, O, Type) ::__fire::__probe<Type>(__FIRE_IS_ENABLED(F, K), F, K, O, (
#define __FIRE_AS_END __FIRE_VALUE_END
#define __FIRE_GENERIC(F, K, O) (__FIRE_CONTEXT(F, K, O), (
#define __FIRE_GENERIC_END __FIRE_VALUE_END
#define __FIRE_NULL __FIRE_CONTEXT
#define __FIRE_NULL_END(F, K, O)
#define __FIRE_MEMBER(F, K, O) ::__fire::__member(F, K, __builtin_addressof(
#define __FIRE_MEMBER_END __FIRE_VALUE_END
#define __FIRE_OBJECT(F, K, O, _Form) ::__fire::__object< ::__fire::_Form>(F, K, O, (
#define __FIRE_OBJECT_END __FIRE_VALUE_END
#define __FIRE_RESULT(F, K, O, _Form, Type)                                     \
  ::__fire::__result< ::__fire::_Form, __FIRE_EXPAND Type >(F, K, O, (
#define __FIRE_RESULT_END __FIRE_VALUE_END
/* clang-format on */
#define __FIRE_UPDATE(F, K, O, V) ::__fire::__update(F, K, O, V)
#define __FIRE_FIRST(Name, Action) Action;

/* These wrap the instrumented copy of a body, to keep it out of line. */
#if defined __OPTIMIZE__ && __cplusplus >= 201103L
#define __FIRE_LAMBDA(Return, Parameters, Result)                              \
  Return[&] Parameters __attribute__((__noinline__, __cold__))->Result
#define __FIRE_CALL(Arguments) Arguments;
#else
#define __FIRE_LAMBDA(Return, Parameters, Result)
#define __FIRE_CALL(Arguments)
#endif

#define __FIRE_DECLARE_COPY(F, K, O, V)                                        \
  __decltype(V) __fire_c##K =                                                  \
      ::__fire::__probe(__FIRE_IS_ENABLED(F, K), F, K, O, V);
/* The casts are for a `const T &` whose T is a reference, and for `&&`. */
#define __FIRE_DECLARE_REFERENCE(F, K, O, V)                                   \
  ::__fire::__scalar_copy<__typeof__(V)> __fire_h##K =                         \
      ::__fire::__scalar_copy<__typeof__(V)>();                                \
  __decltype(V) __fire_c##K =                                                  \
      (__decltype(V))__fire_h##K.__get_value(__FIRE_CONTEXT(F, K, O), V);
#define __FIRE_COPY(F, K, O, _Form, V)                                         \
  ::__fire::__copy<__typeof__(V)> __fire_h##K;                                 \
  __decltype(V) __fire_c##K =                                                  \
      (__decltype(V))__fire_h##K.__get_value(::__fire::_Form(), F, K, O, V);
#define __FIRE_COPY_OWNER(F, K, O, V) __FIRE_COPY(F, K, O, __owner, V)
#define __FIRE_COPY_VIEW(F, K, O, V) __FIRE_COPY(F, K, O, __view, V)
#define __FIRE_SHADOW(K, V)                                                    \
  __decltype(V) V = (__decltype(__fire_c##K))__fire_c##K;

#define __FIRE_RAISE(F, K, O)                                                  \
  (__FIRE_VOID(__FIRE_IS_ENABLED(F, K)                                         \
                   ? ::__fire::__raise(__fire_exception(F, K, O))              \
                   : (void)0))
#define __FIRE_NO_MEMORY ::__fire::__bad_alloc()
#define __FIRE_PRIVATE_MUTEX(Mutex) ::__fire::__get_private_mutex(Mutex)

#include "probe-templates.h"
/* NOLINTEND */
