#include "exec/Transport.h"

#include <cerrno>
#include <sys/socket.h>
#include <vector>

namespace fire {

bool sendBytes(int Socket, std::string_view Bytes,
               std::span<const int> Descriptors) {
  std::vector<char> ControlBuffer(CMSG_SPACE(Descriptors.size_bytes()));
  while (!Bytes.empty()) {
    iovec IoVector{const_cast<char *>(Bytes.data()), Bytes.size()};
    msghdr Message{.msg_iov = &IoVector, .msg_iovlen = 1};
    if (!Descriptors.empty()) {
      Message.msg_control = ControlBuffer.data();
      Message.msg_controllen = ControlBuffer.size();
      auto *Header = reinterpret_cast<cmsghdr *>(ControlBuffer.data());
      Header->cmsg_len = CMSG_LEN(Descriptors.size_bytes());
      Header->cmsg_level = SOL_SOCKET;
      Header->cmsg_type = SCM_RIGHTS;
      std::memcpy(CMSG_DATA(Header), Descriptors.data(),
                  Descriptors.size_bytes());
    }
    ssize_t BytesSent = sendmsg(Socket, &Message, MSG_NOSIGNAL);
    if (BytesSent < 0 && errno == EINTR)
      continue;
    if (BytesSent < 0)
      return false;
    Bytes.remove_prefix(BytesSent);
    Descriptors = {};
  }
  return true;
}

bool receiveBytes(int Socket, void *Bytes, size_t Size) {
  for (size_t Offset = 0; Offset < Size;) {
    ssize_t BytesReceived =
        recv(Socket, static_cast<char *>(Bytes) + Offset, Size - Offset, 0);
    if (BytesReceived < 0 && errno == EINTR)
      continue;
    if (BytesReceived <= 0)
      return false;
    Offset += BytesReceived;
  }
  return true;
}

int receiveDescriptor(int Socket) {
  char Byte = 0;
  int ReceivedDescriptor = -1;
  iovec IoVector{&Byte, 1};
  alignas(cmsghdr) char ControlBuffer[CMSG_SPACE(sizeof ReceivedDescriptor)];
  msghdr Message{.msg_iov = &IoVector,
                 .msg_iovlen = 1,
                 .msg_control = ControlBuffer,
                 .msg_controllen = sizeof ControlBuffer};
  if (recvmsg(Socket, &Message, MSG_CMSG_CLOEXEC) > 0 && Message.msg_controllen)
    std::memcpy(&ReceivedDescriptor, ControlBuffer + CMSG_LEN(0),
                sizeof ReceivedDescriptor);
  return ReceivedDescriptor;
}

} // namespace fire
