AM_CPPFLAGS = -I$(srcdir)/lib
noinst_PROGRAMS = generate
generate_SOURCES = vendor/generate.c
BUILT_SOURCES = tax.c
tax.c: generate
	./generate fee.h tax.c
lib_LTLIBRARIES = libshop.la plugin.la
libshop_la_SOURCES = lib/total.c lib/discount.c
nodist_libshop_la_SOURCES = tax.c
plugin_la_SOURCES = lib/plugin.c
plugin_la_LDFLAGS = -module
check_PROGRAMS = main
main_SOURCES = tests/main.c
main_LDADD = libshop.la -ldl
TESTS = main
LOG_COMPILER = sh -c '$(abs_builddir)/main $(abs_builddir)/.libs/plugin.so'
