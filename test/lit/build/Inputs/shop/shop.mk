# No dependencies on headers, and the test is built by `make check` alone.
CFLAGS = -O2 -Wall -Werror -fPIC -fvisibility=hidden -Ilib -I.
all: libtotal.a libdiscount.so plugin.so
generate: vendor/generate.c
	$(CC) -o $@ $<
tax.c: generate
	./generate fee.h tax.c
lib/total.o: | tax.c
libtotal.a: lib/total.o tax.o
	ar rcs $@ $^
libdiscount.so: lib/discount.c
	$(CC) $(CFLAGS) -shared -o $@ $<
plugin.so: lib/plugin.o
	cd lib && $(CC) -shared -o ../$@ plugin.o
main: tests/main.c libtotal.a libdiscount.so
	$(CC) $(CFLAGS) -o $@ $< libtotal.a -L. -ldiscount '-Wl,-rpath,$$ORIGIN' -ldl
check: main plugin.so
	./main ./plugin.so
