// A process that stays in the host's network namespace, accepts connections in
// the private one, and forwards data between the two.
#include "exec/Supervisor.h"
#include "exec/Transport.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>

namespace fire {

/// Returns a socket on which \p BindOrConnect has succeeded for \p Port, or an
/// invalid descriptor.
static FileDescriptor openLoopbackSocket(uint16_t Port,
                                         decltype(&connect) BindOrConnect) {
  FileDescriptor Socket(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  int Enable = 1;
  setsockopt(Socket.get(), IPPROTO_TCP, TCP_NODELAY, &Enable, sizeof Enable);
  sockaddr_in Address{AF_INET, htons(Port), {htonl(INADDR_LOOPBACK)}};
  if (BindOrConnect(Socket.get(), reinterpret_cast<sockaddr *>(&Address),
                    sizeof Address) != 0)
    return FileDescriptor();
  return Socket;
}

static void copyStream(int SourceSocket, int DestinationSocket) {
  char Buffer[1 << 16];
  ssize_t BytesRead = 0;
  while ((BytesRead = read(SourceSocket, Buffer, sizeof Buffer)) > 0 &&
         sendBytes(DestinationSocket, {Buffer, size_t(BytesRead)})) {
  }
  shutdown(DestinationSocket, BytesRead == 0 ? SHUT_WR : SHUT_RDWR);
}

static void forwardConnection(FileDescriptor SandboxSocket, uint16_t Port) {
  if (FileDescriptor HostSocket = openLoopbackSocket(Port, connect)) {
    std::jthread ReverseThread(copyStream, HostSocket.get(),
                               SandboxSocket.get());
    copyStream(SandboxSocket.get(), HostSocket.get());
  }
}

[[noreturn]] static void runForwarder(int ControlSocket,
                                      const std::vector<uint16_t> &Ports) {
  std::vector<int> Listeners(Ports.size());
  size_t ListenerBytes = Listeners.size() * sizeof(int);
  std::vector<char> ControlBuffer(CMSG_SPACE(ListenerBytes));
  char Byte = 0;
  iovec IoVector{&Byte, 1};
  msghdr Message{
      nullptr, 0, &IoVector, 1, ControlBuffer.data(), ControlBuffer.size()};
  if (recvmsg(ControlSocket, &Message, 0) != 1)
    _exit(0);
  std::memcpy(Listeners.data(),
              CMSG_DATA(reinterpret_cast<cmsghdr *>(ControlBuffer.data())),
              ListenerBytes);
  std::vector<pollfd> PollDescriptors{{ControlSocket, POLLIN}};
  for (int Listener : Listeners)
    PollDescriptors.push_back({Listener, POLLIN});
  while (poll(PollDescriptors.data(), PollDescriptors.size(), -1) > 0 &&
         !PollDescriptors[0].revents)
    for (size_t I = 0; I < Ports.size(); ++I)
      if (PollDescriptors[I + 1].revents)
        std::thread(forwardConnection,
                    FileDescriptor(accept(Listeners[I], nullptr, nullptr)),
                    Ports[I])
            .detach();
  _exit(0);
}

PortForwarder::PortForwarder(const SandboxOptions &Options) {
  for (const std::string &Service : Options.Services)
    if (!Options.Network && !Service.starts_with('/'))
      Ports.push_back(std::stoi(Service));
  if (Ports.empty())
    return;
  auto [ParentSocket, ChildSocket] = makeSocketPair();
  if (checkSyscall(fork(), "fork") == 0) {
    close(ParentSocket.get());
    close(SupervisorSocket);
    runForwarder(ChildSocket.get(), Ports);
  }
  ControlSocket = std::move(ParentSocket);
}

void PortForwarder::openListeners() {
  std::vector<FileDescriptor> Listeners;
  std::vector<int> RawDescriptors;
  for (uint16_t Port : Ports) {
    RawDescriptors.push_back(
        Listeners.emplace_back(openLoopbackSocket(Port, bind)).get());
    checkSyscall(::listen(RawDescriptors.back(), SOMAXCONN),
                 "forward port " + std::to_string(Port));
  }
  if (ControlSocket)
    sendBytes(ControlSocket.get(), "!", RawDescriptors);
}

} // namespace fire
