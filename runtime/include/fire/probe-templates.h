/* Mutants of operators whose operands have dependent types. */
/* NOLINTBEGIN */
#pragma GCC system_header

extern "C++" {
namespace __fire {

/* GCC cannot put the built-in trait in a signature. */
template <class, class> struct __same {
  enum { __value = 0 };
};
template <class _Tp> struct __same<_Tp, _Tp> {
  enum { __value = 1 };
};

/* Negates a comparison of type bool. Other types use the built-in comma. */
struct __flip {
  __FIRE_CONSTEXPR explicit __flip(bool __h) : __hit(__h) {}
  template <class _Tp>
  __FIRE_CONSTEXPR typename __enable_if_true<__same<_Tp, bool>::__value, bool>::__type operator,(
      const _Tp &__v) const {
    return __hit != __v;
  }
  bool __hit;
};

#if __cplusplus >= 201103L
/* A mutant in a template has to compile for every instantiation. So it applies
   only where the operands are scalars and the new operator has the same type;
   elsewhere `__is_applicable` is false and `__apply` is never called. */
template <class _Tp> struct __decayed {
  typedef _Tp __type;
};
template <class _Tp> struct __decayed<const _Tp> : __decayed<_Tp> {};
template <class _Tp> struct __decayed<_Tp &> : __decayed<_Tp> {};
template <class _Tp> struct __decayed<_Tp &&> : __decayed<_Tp> {};
template <class _Tp, __SIZE_TYPE__ _Nm> struct __decayed<_Tp (&)[_Nm]> {
  typedef _Tp *__type;
};
template <class _Tp> _Tp &&__make_value();

template <class _Op, class _Rt, class _At, class _Bt, class = void>
struct __binary {
  static constexpr bool __is_applicable = false;
  template <class _Xt, class _Yt> static _Rt __apply(_Xt &&, _Yt &&) {
    __builtin_unreachable();
  }
};
template <class _Op, class _Rt, class _At, class _Bt>
struct __binary<
    _Op, _Rt, _At, _Bt,
    typename __enable_if_true<__is_same(
        _Rt, decltype(__enable_if_true<
                      __kind<typename __decayed<_At>::__type>::__value &&
                          __kind<typename __decayed<_Bt>::__type>::__value,
                      _Op>::__type::__apply(__make_value<_At>(),
                                            __make_value<_Bt>())))>::__type> {
  static constexpr bool __is_applicable = true;
  static _Rt __apply(typename _Op::template __left<_At> __a,
                     typename __decayed<_Bt>::__type __b) {
    return _Op::__apply(__a, __b);
  }
};

#define __FIRE_OPERATOR(Name, _Op, Left)                                       \
  struct Name {                                                                \
    template <class _At> using __left = Left;                                  \
    template <class _At, class _Bt>                                            \
    static auto __apply(_At &&__a, _Bt &&__b) -> decltype(__a _Op __b) {       \
      return __a _Op __b;                                                      \
    }                                                                          \
  };
#define __FIRE_OPERATORS(Name, _Op)                                            \
  __FIRE_OPERATOR(Name, _Op, typename __decayed<_At>::__type)                  \
  __FIRE_OPERATOR(Name##_assign, _Op## =, _At)
/* clang-format off */
__FIRE_OPERATORS(__add, +) __FIRE_OPERATORS(__subtract, -)
__FIRE_OPERATORS(__multiply, *) __FIRE_OPERATORS(__divide, /)
__FIRE_OPERATORS(__bits_and, &) __FIRE_OPERATORS(__bits_or, |)
__FIRE_OPERATORS(__shift_left, <<) __FIRE_OPERATORS(__shift_right, >>)
__FIRE_OPERATOR(__less, <, typename __decayed<_At>::__type)
__FIRE_OPERATOR(__less_equal, <=, typename __decayed<_At>::__type)
__FIRE_OPERATOR(__greater, >, typename __decayed<_At>::__type)
__FIRE_OPERATOR(__greater_equal, >=, typename __decayed<_At>::__type)
/* clang-format on */
#endif

} /* namespace __fire */
}

#define __FIRE_FLIP(Hit) ::__fire::__flip(Hit)
#define __FIRE_BINARY(_Op, Original, _At, _Bt)                                 \
  ::__fire::__binary<::__fire::_Op, decltype(Original), decltype(_At),         \
                     decltype(_Bt)>
/* NOLINTEND */
