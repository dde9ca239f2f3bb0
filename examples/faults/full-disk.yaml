# The disk is full: at one call site at a time, nothing more can be written.
faults:
  - call: [write, pwrite, writev, fwrite, fputs, fputc, fprintf, fflush, fclose, fsync, fdatasync,
           fallocate, mkdir, rename]
    model: fail
    errno: ENOSPC
