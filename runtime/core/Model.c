// The table of fault models, and the arithmetic that they share.
#include "core/Model.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define HIDDEN __attribute__((visibility("hidden")))
extern const struct FireModel *const
    ModelTableBegin[] __asm__("__start_fire_models") HIDDEN;
extern const struct FireModel *const
    ModelTableEnd[] __asm__("__stop_fire_models") HIDDEN;

const struct FireModel *const *
fireGetModels(const struct FireModel *const **End) {
  *End = ModelTableEnd;
  return ModelTableBegin;
}

const struct FireModel *fireFindModel(const char *Name) {
  for (const struct FireModel *const *It = ModelTableBegin; It != ModelTableEnd;
       ++It)
    if (strcmp((*It)->Name, Name) == 0)
      return *It;
  return nullptr;
}

void fireApplyModel(const struct FireModel *Model,
                    struct FireInjection *Injection) {
  Model->Apply(Injection);
  if (Injection->Kind == FireBool)
    Injection->Bits = Injection->Bits != 0;
  else if (Injection->Kind & FireScalars)
    Injection->Bits &= UINT64_MAX >> (64 - Injection->Width);
}

union RealBits {
  uint64_t Bits;
  float Single;
  double Double;
};

double fireGetReal(const struct FireInjection *Injection) {
  union RealBits Converter = {Injection->Bits};
  return Injection->Width == 32 ? Converter.Single : Converter.Double;
}

void fireSetReal(struct FireInjection *Injection, double Value) {
  union RealBits Converter = {0};
  if (Injection->Width == 32)
    Converter.Single = (float)Value;
  else
    Converter.Double = Value;
  Injection->Bits = Converter.Bits;
}

int64_t fireGetSigned(const struct FireInjection *Injection) {
  unsigned UnusedBitCount = 64 - Injection->Width;
  return (int64_t)(Injection->Bits << UnusedBitCount) >> UnusedBitCount;
}

// SplitMix64, for which every state is a valid seed.
uint64_t fireGenerateRandom(uint64_t *State) {
  uint64_t Mixed = *State += 0x9e3779b97f4a7c15;
  Mixed = (Mixed ^ (Mixed >> 30)) * 0xbf58476d1ce4e5b9;
  Mixed = (Mixed ^ (Mixed >> 27)) * 0x94d049bb133111eb;
  return Mixed ^ (Mixed >> 31);
}

void fireSleep(uint64_t Nanoseconds) {
  struct timespec Remaining = {(time_t)(Nanoseconds / 1000000000),
                               (long)(Nanoseconds % 1000000000)};
  while (clock_nanosleep(CLOCK_MONOTONIC, 0, &Remaining, &Remaining) == EINTR) {
  }
}

enum { ValueTextSize = 32 };

static const char *formatValue(const struct FireSample *Sample, uint64_t Bits,
                               char *Text) {
  struct FireInjection Value = {.Width = Sample->Width, .Bits = Bits};
  switch (Sample->Kind) {
  case FireBool:
    return Bits ? "true" : "false";
  case FireSigned:
    snprintf(Text, ValueTextSize, "%" PRId64, fireGetSigned(&Value));
    break;
  case FireReal:
    snprintf(Text, ValueTextSize, "%.*g", Sample->Width == 32 ? 9 : 17,
             fireGetReal(&Value));
    break;
  case FirePointer:
    snprintf(Text, ValueTextSize, "0x%" PRIx64, Bits);
    break;
  default:
    snprintf(Text, ValueTextSize, "%s%" PRIu64,
             Sample->Kind == FireBytes ? "length " : "", Bits);
  }
  return Text;
}

int fireFormatSample(const struct FireSample *Sample, char *Text, int Size) {
  char BeforeText[ValueTextSize], AfterText[ValueTextSize];
  if (Sample->Kind == FireCall)
    return snprintf(Text, Size, "hit %" PRIu64 ": returned %" PRId64,
                    Sample->Hit, (int64_t)Sample->After);
  if (!(Sample->Kind & (FireScalars | FireBytes)))
    return snprintf(Text, Size, "hit %" PRIu64, Sample->Hit);
  return snprintf(Text, Size, "hit %" PRIu64 ": %s -> %s", Sample->Hit,
                  formatValue(Sample, Sample->Before, BeforeText),
                  formatValue(Sample, Sample->After, AfterText));
}
