// Sends values and descriptors between `fire` and its supervisors.
#pragma once

#include "support/Serialization.h"

#include <cstring>
#include <span>

namespace fire {

/// Both return false if the peer has closed the socket.
bool sendBytes(int Socket, std::string_view Bytes,
               std::span<const int> Descriptors = {});
bool receiveBytes(int Socket, void *Bytes, size_t Size);
/// Reads one byte, and returns the descriptor sent with it, or -1.
int receiveDescriptor(int Socket);

template <class T> bool sendMessage(int Socket, T &Value) {
  std::string Bytes(sizeof(size_t), 0);
  serializeInto(Bytes, Value);
  size_t Size = Bytes.size() - sizeof Size;
  std::memcpy(Bytes.data(), &Size, sizeof Size);
  return sendBytes(Socket, Bytes);
}

template <class T> std::optional<T> receiveMessage(int Socket) {
  size_t Size = 0;
  if (!receiveBytes(Socket, &Size, sizeof Size))
    return {};
  std::string Bytes(Size, 0);
  if (!receiveBytes(Socket, Bytes.data(), Size))
    return {};
  return deserializeValue<T>(Bytes);
}

} // namespace fire
