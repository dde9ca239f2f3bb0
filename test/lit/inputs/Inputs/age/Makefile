unit: age.o senior.o age_test.o
	$(CC) $^ $(LDLIBS) -o $@
check: unit
	./unit
