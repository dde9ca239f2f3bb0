// Sorts numbers on several threads, by merge sort or by quicksort.
#pragma once

#include <cstdint>
#include <vector>

enum class Algorithm { Merge, Quick };

class Sorter {
public:
  Sorter(Algorithm Method, unsigned Threads);
  void sort(std::vector<uint32_t> &Values) const;

private:
  void mergeSort(std::vector<uint32_t> &Values) const;
  void quickSort(std::vector<uint32_t> &Values) const;

  Algorithm Method;
  unsigned Threads;
};
