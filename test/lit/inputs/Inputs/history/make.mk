# It declares no header as a prerequisite.
SAMPLE_VALUE ?= 50
CPPFLAGS = -I$(EXTERNAL_DIRECTORY) -DBUILD_VALUE=$(SAMPLE_VALUE)
unit: $(patsubst %.c,%.o,$(wildcard tests/cases/*.c)) liblimits.a
	$(CC) $^ -o $@
liblimits.a: src/limits.o
	$(AR) rc $@ $^
check: unit
	checks/all.sh ./unit
