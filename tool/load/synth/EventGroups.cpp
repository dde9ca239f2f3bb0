#include "load/synth/EventGroups.h"

namespace fire::load {

EventGroups::EventGroups(const Trace &Source) {
  // After this many events, assume that the client has abandoned its WATCH.
  constexpr size_t MaxWatchEvents = 100;
  struct ClientBuffer {
    TransactionState State;
    std::vector<uint32_t> PendingEvents;
  };
  std::vector<ClientBuffer> Clients(Source.Clients.size());
  const std::vector<Event> &Events = Source.Events;
  GroupOffsets = {0};
  auto CloseGroup = [&](ClientBuffer &Buffer) {
    EventIndices.insert(EventIndices.end(), Buffer.PendingEvents.begin(),
                        Buffer.PendingEvents.end());
    GroupOffsets.push_back(EventIndices.size());
    Buffer.PendingEvents.clear();
  };
  for (uint32_t I = 0; I < Events.size();) {
    ClientBuffer &Buffer = Clients[Events[I].Client];
    Buffer.State.applyTraits(Events[I].Traits);
    do
      Buffer.PendingEvents.push_back(I++);
    while (I < Events.size() && Events[I].Traits & IssuedByScript);
    if (Buffer.PendingEvents.size() > MaxWatchEvents)
      Buffer.State.IsWatching = false;
    if (!Buffer.State.isOpen())
      CloseGroup(Buffer);
  }
  for (ClientBuffer &Buffer : Clients)
    if (!Buffer.PendingEvents.empty() && !Buffer.State.IsQueuing)
      CloseGroup(Buffer);
}

} // namespace fire::load
