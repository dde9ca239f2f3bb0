// The interface of the models in fault-models/. The runtime calls Apply; `fire`
// reads the same descriptions to check fault files and to print the catalogue.
#pragma once

#include "abi/Control.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  FireIntegers = FireSigned | FireUnsigned,
  FireNumbers = FireIntegers | FireReal,
  FireScalars = FireNumbers | FireBool | FirePointer,
  FireAllKinds = FireScalars | FireBytes | FireCall | FireOtherKind,
};

/// The input and output of a model for one injection.
struct FireInjection {
  const struct FireFault *Fault;
  uint64_t RngState; ///< From the seed and the hit number.
  unsigned Kind, Width;
  /// A scalar's bits, zero-extended. For FireBytes and for a short call, the
  /// count; for a failed call, its result.
  uint64_t Bits;
  uint64_t PreviousBits;   ///< Bits at the previous hit.
  unsigned char *Elements; ///< For FireBytes: Bits elements of Width bits.
};

/// Selects the probe of a site that applies the model.
enum FireRole { FireChanges, FireDelays, FireThrows, FireFails, FireShortens };

enum FireParameterType {
  FireNoParameter,
  FireBitIndex,
  FireBitCount,
  FireValueOfType, ///< A value that the site's type can hold.
  FireAddend,      ///< An integer, except at a floating-point site.
  FireFactor,
  FireLength,
  FireDuration, ///< In nanoseconds.
  FireChoice,   ///< An index into Choices.
  FireErrno,
};

struct FireParameter {
  const char *Name;
  enum FireParameterType Type;
  /// Null if the parameter is required; "each" for one fault per value.
  const char *Default;
  const char *Choices; ///< Separated by commas.
};

struct FireModel {
  const char *Name;
  const char *Help;
  unsigned SupportedKinds; ///< A set of FireKind.
  enum FireRole Role;
  struct FireParameter Parameters[2];
  void (*Apply)(struct FireInjection *);
};

/// Defines a model and registers it in the fire_models linker section.
#define FIRE_FAULT_MODEL(...)                                                  \
  static const struct FireModel Model = {__VA_ARGS__};                         \
  __attribute__((                                                              \
      used, retain,                                                            \
      section("fire_models"))) static const struct FireModel *const Entry =    \
      &Model

/// Returns the start of the model table, and stores its end in \p End.
const struct FireModel *const *
fireGetModels(const struct FireModel *const **End);
const struct FireModel *fireFindModel(const char *Name);

/// Applies \p Model, and truncates the result to the width of the type.
void fireApplyModel(const struct FireModel *Model,
                    struct FireInjection *Injection);

double fireGetReal(const struct FireInjection *Injection);
void fireSetReal(struct FireInjection *Injection, double Value);
int64_t fireGetSigned(const struct FireInjection *Injection);

/// Advances \p State and returns the next pseudo-random number.
uint64_t fireGenerateRandom(uint64_t *State);

void fireSleep(uint64_t Nanoseconds);

/// Formats \p Sample into \p Text, and returns the formatted length.
int fireFormatSample(const struct FireSample *Sample, char *Text, int Size);

#ifdef __cplusplus
}
#endif
