#include "Sorter.h"

#include <algorithm>
#include <thread>

namespace {

struct Range {
  uint32_t *First;
  uint32_t *Last;
  size_t size() const { return Last - First; }
};

void mergeHalves(Range Part, uint32_t *Middle, uint32_t *Scratch) {
  uint32_t *End = std::merge(Part.First, Middle, Middle, Part.Last, Scratch);
  std::copy(Scratch, End, Part.First);
}

void mergeSortRange(Range Part, uint32_t *Scratch) {
  if (Part.size() < 2)
    return;
  uint32_t *Middle = Part.First + Part.size() / 2;
  mergeSortRange({Part.First, Middle}, Scratch);
  mergeSortRange({Middle, Part.Last}, Scratch);
  mergeHalves(Part, Middle, Scratch);
}

/// Moves the values below \p Limit to the left, with no branch to mispredict.
uint32_t *gatherBelow(Range Part, uint64_t Limit) {
  uint32_t *End = Part.First;
  for (uint32_t *Next = Part.First; Next != Part.Last; ++Next) {
    std::swap(*Next, *End);
    End += *End < Limit;
  }
  return End;
}

/// Moves smaller values left and larger ones right; returns those in between.
Range partition(Range Part) {
  uint64_t Pivot = Part.First[Part.size() / 2];
  uint32_t *Low = gatherBelow(Part, Pivot);
  return {Low, gatherBelow({Low, Part.Last}, Pivot + 1)};
}

void quickSortRange(Range Part) {
  if (Part.size() < 2)
    return;
  Range Equal = partition(Part);
  quickSortRange({Part.First, Equal.First});
  quickSortRange({Equal.Last, Part.Last});
}

/// Partitions the largest range repeatedly, until there are \p Count ranges.
std::vector<Range> split(Range Whole, unsigned Count) {
  std::vector<Range> Parts{Whole};
  while (Parts.size() < Count) {
    Range &Largest =
        *std::max_element(Parts.begin(), Parts.end(),
                          [](Range A, Range B) { return A.size() < B.size(); });
    if (Largest.size() < 2)
      break;
    Range Equal = partition(Largest);
    Range Right{Equal.Last, Largest.Last};
    Largest.Last = Equal.First;
    Parts.push_back(Right);
  }
  return Parts;
}

} // namespace

Sorter::Sorter(Algorithm Method, unsigned Threads)
    : Method(Method), Threads(Threads) {}

void Sorter::sort(std::vector<uint32_t> &Values) const {
  switch (Method) {
  case Algorithm::Merge:
    mergeSort(Values);
    break;
  case Algorithm::Quick:
    quickSort(Values);
    break;
  }
}

void Sorter::mergeSort(std::vector<uint32_t> &Values) const {
  uint32_t *Data = Values.data();
  uint32_t *Scratch = new uint32_t[Values.size()];
  std::vector<std::thread> Workers;
  for (unsigned I = 0; I < Threads; ++I) {
    size_t From = Values.size() * I / Threads;
    size_t To = Values.size() * (I + 1) / Threads;
    Workers.emplace_back(mergeSortRange, Range{Data + From, Data + To},
                         Scratch + From);
  }
  for (std::thread &Worker : Workers)
    Worker.join();
  for (unsigned I = 1; I < Threads; ++I)
    mergeHalves({Data, Data + Values.size() * (I + 1) / Threads},
                Data + Values.size() * I / Threads, Scratch);
  delete[] Scratch;
}

void Sorter::quickSort(std::vector<uint32_t> &Values) const {
  Range Whole{Values.data(), Values.data() + Values.size()};
  std::vector<std::thread> Workers;
  for (Range Part : split(Whole, Threads))
    Workers.emplace_back(quickSortRange, Part);
  for (std::thread &Worker : Workers)
    Worker.join();
}
