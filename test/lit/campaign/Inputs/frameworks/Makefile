check: test.o lib.o
	$(CXX) -o $@ $^ $(LIBS)
