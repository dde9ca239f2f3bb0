#include "load/synth/KeyLifecycles.h"

#include <algorithm>

namespace fire::load {

/// Orders the groups that access one key, client or server. Groups between two
/// barriers may be reordered, but never across a barrier.
class KeyLifecycles::Ordering {
public:
  void addGroup(uint32_t Group, bool IsBarrier, std::vector<Edge> &Edges) {
    if (Barrier != None && Barrier != Group)
      Edges.push_back({Barrier, Group});
    if (!IsBarrier) {
      GroupsSinceBarrier.push_back(Group);
      return;
    }
    for (uint32_t Predecessor : GroupsSinceBarrier)
      if (Predecessor != Group)
        Edges.push_back({Predecessor, Group});
    GroupsSinceBarrier.clear();
    Barrier = Group;
  }

private:
  uint32_t Barrier = None;
  std::vector<uint32_t> GroupsSinceBarrier;
};

KeyLifecycles::KeyLifecycles(const Trace &Source, const EventGroups &Groups) {
  struct KeyState {
    Ordering Order;
    uint32_t CreatorGroup = None;
    /// False once a pop or an expiry may have deleted the key.
    bool IsKnownToExist = false;
  };
  StringInterner KeyNames;
  std::vector<KeyState> Keys;
  std::vector<Ordering> ClientOrders(Source.Clients.size());
  Ordering ServerOrder;
  uint32_t LastFlush = 0;
  Record EventRecord;
  std::vector<KeyAccess> KeyUses;
  for (uint32_t Group = 0; Group < Groups.size(); ++Group) {
    AccessOffsets.push_back(Accesses.size());
    unsigned Traits = 0;
    for (uint32_t Index : Groups[Group]) {
      Traits |= Source.Events[Index].Traits;
      if (Traits & DeletesAllKeys)
        LastFlush = Group;
      Source.unpackEvent(Source.Events[Index], EventRecord);
      KeyUses.clear();
      Source.WireProtocol->FindKeys(EventRecord.Tokens, KeyUses);
      for (auto [TokenIndex, Operation] : KeyUses) {
        uint32_t Id = internKey(KeyNames, EventRecord.Database,
                                EventRecord.Tokens[TokenIndex]);
        Keys.resize(KeyNames.size());
        KeyState &State = Keys[Id];
        if (State.CreatorGroup < LastFlush || State.CreatorGroup == None) {
          State.CreatorGroup = None;
          State.IsKnownToExist = false;
        }
        bool IsCreate = Operation == KeyEffect::Create;
        Accesses.push_back(
            {Id, State.CreatorGroup < Group ? State.CreatorGroup : None,
             Operation});
        State.Order.addGroup(Group,
                             IsCreate ? !State.IsKnownToExist
                                      : Operation != KeyEffect::Read,
                             Edges);
        if (IsCreate && !State.IsKnownToExist)
          State.CreatorGroup = Group;
        if (Operation == KeyEffect::Delete)
          State.CreatorGroup = None;
        if (Operation != KeyEffect::Read)
          State.IsKnownToExist = IsCreate;
      }
    }
    ClientOrders[Source.Events[Groups[Group][0]].Client].addGroup(
        Group, Traits & ChangesClientState, Edges);
    ServerOrder.addGroup(Group, Traits & ChangesServerState, Edges);
    FlushesKeys.push_back(Traits & DeletesAllKeys);
  }
  AccessOffsets.push_back(Accesses.size());
  KeyEpochs.resize(Keys.size());
}

void KeyLifecycles::shuffleGroups(uint32_t First, uint32_t End, Random &Rng,
                                  std::vector<uint32_t> &Output) {
  std::span RangeEdges(
      std::ranges::lower_bound(Edges, First, {}, &Edge::Successor),
      std::ranges::lower_bound(Edges, End, {}, &Edge::Successor));
  size_t Count = End - First;
  std::vector<std::pair<double, uint32_t>> Positions(Count);
  for (uint32_t I = 0; I < Count; ++I)
    Positions[I] = {(I + 0.5) / Count, First + I};
  // Gibbs sampling: each group moves to a uniform position between its
  // predecessors and successors. Choosing uniformly among the ready groups
  // would bias long chains towards the end.
  std::vector<double> UpperBounds;
  for (int Sweep = 0; Sweep < (RangeEdges.empty() ? 1 : 4); ++Sweep) {
    UpperBounds.assign(Count, 1);
    for (auto [Predecessor, Successor] : RangeEdges)
      if (Predecessor >= First)
        UpperBounds[Predecessor - First] =
            std::min(UpperBounds[Predecessor - First],
                     Positions[Successor - First].first);
    auto EdgeIt = RangeEdges.begin();
    for (uint32_t I = 0; I < Count; ++I) {
      double LowerBound = 0;
      for (; EdgeIt != RangeEdges.end() && EdgeIt->Successor == First + I;
           ++EdgeIt)
        if (EdgeIt->Predecessor >= First)
          LowerBound = std::max(LowerBound,
                                Positions[EdgeIt->Predecessor - First].first);
      Positions[I].first = std::min(
          UpperBounds[I],
          LowerBound + Rng.nextUniform() * (UpperBounds[I] - LowerBound));
    }
  }
  std::ranges::sort(Positions);
  Output.clear();
  for (auto [Position, Group] : Positions)
    Output.push_back(Group);
}

void KeyLifecycles::appendGroup(uint32_t Group, std::vector<uint32_t> &Output) {
  // Each entry is a group and the number of its accesses that have been
  // checked.
  thread_local std::vector<std::pair<uint32_t, size_t>> Stack;
  Stack.assign(1, {Group, 0});
  while (!Stack.empty()) {
    auto &[TopGroup, CheckedCount] = Stack.back();
    std::span<const AccessRecord> GroupAccesses = getAccesses(TopGroup);
    if (CheckedCount < GroupAccesses.size()) {
      const AccessRecord &Access = GroupAccesses[CheckedCount++];
      if (Access.Operation != KeyEffect::Create &&
          Access.CreatorGroup != None && KeyEpochs[Access.Key] != Epoch)
        Stack.emplace_back(Access.CreatorGroup, 0);
      continue;
    }
    Epoch += FlushesKeys[TopGroup];
    for (const AccessRecord &Access : GroupAccesses)
      if (Access.Operation == KeyEffect::Create ||
          Access.Operation == KeyEffect::Delete)
        KeyEpochs[Access.Key] =
            Access.Operation == KeyEffect::Create ? Epoch : 0;
    Output.push_back(TopGroup);
    Stack.pop_back();
  }
}

} // namespace fire::load
