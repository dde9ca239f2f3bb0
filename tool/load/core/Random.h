// A random number generator whose sequence for a seed is the same on every
// machine. Its state is small enough for one instance per virtual user.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

namespace fire::load {

/// Combines two values into one hash, with the finaliser of SplitMix64.
constexpr uint64_t mixHash(uint64_t Lhs, uint64_t Rhs) {
  uint64_t X = Lhs * 0x9e3779b97f4a7c15 + Rhs + 0x632be59bd9b4e019;
  X = (X ^ (X >> 30)) * 0xbf58476d1ce4e5b9;
  X = (X ^ (X >> 27)) * 0x94d049bb133111eb;
  return X ^ (X >> 31);
}

class Random {
public:
  explicit Random(uint64_t Seed = 0) : State(mixHash(Seed, 0)) {}

  uint64_t nextUint64() { return mixHash(++State, 0); }
  uint64_t nextBelow(uint64_t Bound) {
    return (__uint128_t{nextUint64()} * Bound) >> 64;
  }
  /// In [0, 1).
  double nextUniform() {
    return static_cast<double>(nextUint64() >> 11) * 0x1p-53;
  }
  /// The mean is 1.
  double nextExponential() { return -std::log1p(-nextUniform()); }
  /// The mean is 0 and the standard deviation is 1.
  double nextNormal() {
    double Radius = std::sqrt(2 * nextExponential());
    return Radius * std::cos(2 * std::numbers::pi * nextUniform());
  }

private:
  uint64_t State;
};

} // namespace fire::load
