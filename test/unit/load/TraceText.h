// Reads a trace from a string.
#pragma once

#include "../support/TestDirectory.h"
#include "load/trace/TraceFile.h"

#include <gtest/gtest.h>

namespace fire::load {

inline Trace parseTraceText(std::string_view Log) {
  return readTrace(TestDirectory().createFile("log", Log));
}

} // namespace fire::load
