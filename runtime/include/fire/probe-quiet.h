/* Suppresses warnings in the code that FIRE inserts. The program's code stays
   outside the suppressed regions and keeps its warnings. */
/* NOLINTBEGIN */
#pragma GCC system_header

#if defined __FIRE_NO_PRAGMAS
#define __FIRE_PUSH_WARNINGS
#define __FIRE_POP_WARNINGS
#elif defined __clang__
#define __FIRE_PUSH_WARNINGS                                                   \
  _Pragma("clang diagnostic push")                                             \
      _Pragma("clang diagnostic ignored \"-Weverything\"")
#define __FIRE_POP_WARNINGS _Pragma("clang diagnostic pop")
#else
/* GCC cannot ignore every warning at once. */
#define __FIRE_PRAGMA(Text) _Pragma(#Text)
#define __FIRE_NO(Warning) __FIRE_PRAGMA(GCC diagnostic ignored Warning)
/* clang-format off */
#define __FIRE_PUSH_WARNINGS _Pragma("GCC diagnostic push") \
  __FIRE_NO("-Wpragmas") __FIRE_NO("-Wpedantic") __FIRE_NO("-Waddress") \
  __FIRE_NO("-Waggressive-loop-optimizations") \
  __FIRE_NO("-Walloc-size-larger-than=") __FIRE_NO("-Walloc-zero") \
  __FIRE_NO("-Warray-bounds") __FIRE_NO("-Wbad-function-cast") \
  __FIRE_NO("-Wbool-compare") __FIRE_NO("-Wbool-operation") \
  __FIRE_NO("-Wc++-compat") __FIRE_NO("-Wcast-align") \
  __FIRE_NO("-Wcast-qual") \
  __FIRE_NO("-Wcast-function-type") __FIRE_NO("-Wclobbered") \
  __FIRE_NO("-Wattributes") __FIRE_NO("-Wignored-qualifiers") \
  __FIRE_NO("-Wunused-but-set-parameter") __FIRE_NO("-Wunused-parameter") \
  __FIRE_NO("-Wredundant-decls") __FIRE_NO("-Wreturn-type") \
  __FIRE_NO("-Wchar-subscripts") \
  __FIRE_NO("-Wcomma-subscript") __FIRE_NO("-Wconditionally-supported") \
  __FIRE_NO("-Wconversion") __FIRE_NO("-Wdangling-else") \
  __FIRE_NO("-Wdangling-pointer") __FIRE_NO("-Wdeclaration-after-statement") \
  __FIRE_NO("-Wdeprecated-declarations") __FIRE_NO("-Wdiv-by-zero") \
  __FIRE_NO("-Wdouble-promotion") __FIRE_NO("-Wduplicated-branches") \
  __FIRE_NO("-Wduplicated-cond") __FIRE_NO("-Weffc++") \
  __FIRE_NO("-Wempty-body") __FIRE_NO("-Wenum-compare") \
  __FIRE_NO("-Wfloat-conversion") __FIRE_NO("-Wfloat-equal") \
  __FIRE_NO("-Wformat") __FIRE_NO("-Wformat-overflow") \
  __FIRE_NO("-Wformat-truncation") __FIRE_NO("-Wfree-nonheap-object") \
  __FIRE_NO("-Wglobal-module") \
  __FIRE_NO("-Wimplicit-fallthrough") __FIRE_NO("-Winfinite-recursion") \
  __FIRE_NO("-Winline") __FIRE_NO("-Wint-in-bool-context") \
  __FIRE_NO("-Wlogical-not-parentheses") __FIRE_NO("-Wlogical-op") \
  __FIRE_NO("-Wlong-long") __FIRE_NO("-Wmaybe-uninitialized") \
  __FIRE_NO("-Wmemset-elt-size") __FIRE_NO("-Wmemset-transposed-args") \
  __FIRE_NO("-Wmisleading-indentation") __FIRE_NO("-Wnarrowing") \
  __FIRE_NO("-Wnonnull") __FIRE_NO("-Wnull-dereference") \
  __FIRE_NO("-Wold-style-cast") __FIRE_NO("-Woverflow") \
  __FIRE_NO("-Wparentheses") __FIRE_NO("-Wrestrict") \
  __FIRE_NO("-Wreturn-local-addr") __FIRE_NO("-Wsequence-point") \
  __FIRE_NO("-Wshadow") __FIRE_NO("-Wshift-count-negative") \
  __FIRE_NO("-Wshift-count-overflow") __FIRE_NO("-Wshift-negative-value") \
  __FIRE_NO("-Wshift-overflow") __FIRE_NO("-Wsign-compare") \
  __FIRE_NO("-Wsign-conversion") __FIRE_NO("-Wstrict-overflow") \
  __FIRE_NO("-Wstringop-overflow") __FIRE_NO("-Wstringop-overread") \
  __FIRE_NO("-Wstringop-truncation") __FIRE_NO("-Wtautological-compare") \
  __FIRE_NO("-Wtype-limits") __FIRE_NO("-Wuninitialized") \
  __FIRE_NO("-Wunused-but-set-variable") __FIRE_NO("-Wunused-label") \
  __FIRE_NO("-Wunused-result") __FIRE_NO("-Wunused-value") \
  __FIRE_NO("-Wunused-variable") __FIRE_NO("-Wuse-after-free") \
  __FIRE_NO("-Wuseless-cast") __FIRE_NO("-Wvolatile") \
  __FIRE_NO("-Wzero-as-null-pointer-constant")
/* clang-format on */
#define __FIRE_POP_WARNINGS _Pragma("GCC diagnostic pop")
#endif
/* NOLINTEND */
