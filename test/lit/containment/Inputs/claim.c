/* Takes a fixed file name and a fixed port, and holds them for a while. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int harmless(void) { return 0; }

int main(int Argc, char **Argv) {
  struct sockaddr_in Address = {AF_INET, htons(atoi(Argv[1])),
                                {htonl(INADDR_LOOPBACK)}};
  int Listener = socket(AF_INET, SOCK_STREAM, 0), Reuse = Argc > 2;
  int Client = socket(AF_INET, SOCK_STREAM, 0);
  setsockopt(Listener, SOL_SOCKET, SO_REUSEADDR, &Reuse, sizeof Reuse);
  if (open("lock", O_CREAT | O_EXCL, 0600) < 0 ||
      bind(Listener, (void *)&Address, sizeof Address) || listen(Listener, 1) ||
      connect(Client, (void *)&Address, sizeof Address))
    return perror("claim"), 1;
  close(accept(Listener, NULL, NULL));
  harmless();
  usleep(20000);
  puts(getcwd(NULL, 0));
}
