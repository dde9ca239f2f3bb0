# The program prints a digest of what it wrote, so the file need not be kept.
workloads:
  aes: ./cipher aes secret build/large.bin /dev/null
  chacha-small: ./cipher chacha secret build/small.bin /dev/null
  chacha-large: ./cipher chacha secret build/large.bin /dev/null

faults:
  - code: encrypt*
    model: [sleep, bclean, mono, nobreak]
  - code: deriveKey
    model: unlock
  - code: work
    model: [alloc, infinite, lock]
