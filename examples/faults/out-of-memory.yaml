# Each allocation fails once: at every call site the first time that it runs,
# then the second, and so on.
faults:
  - call: [malloc, calloc, realloc, reallocarray, aligned_alloc, posix_memalign, strdup, strndup, new]
    model: fail
    at: each
