// A web server for one connection at a time, with a place for each symptom.
#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

int warmUp(void) { return 0; }
int status(void) { return 200; }
int price(void) { return 42; }
int unused(void) { return 1; }
const char *title(void) { return "shop"; }
int patience(void) { return 0; }
int hoard(void) { return 0; }

static void answer(int Client) {
  char Request[1024] = "", Body[64];
  if (read(Client, Request, sizeof Request - 1) <= 0)
    return;
  sleep(patience());
  size_t Kept = hoard();
  if (Kept)
    memset(malloc(Kept), 1, Kept);
  struct timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  unused();
  if (strstr(Request, "/clock"))
    sprintf(Body, "%ld", Now.tv_nsec);
  else
    sprintf(Body, "%c %d", title()[0], price());
  dprintf(Client,
          "HTTP/1.1 %d X\r\nConnection: close\r\nContent-Length: %zu\r\n\r\n%s",
          status(), strlen(Body), Body);
}

int main(int Argc, char **Argv) {
  int Listener = socket(AF_INET, SOCK_STREAM, 0), On = 1;
  struct sockaddr_in Address = {
      AF_INET, htons(atoi(Argv[Argc - 1])), {htonl(INADDR_LOOPBACK)}};
  setsockopt(Listener, SOL_SOCKET, SO_REUSEADDR, &On, sizeof On);
  if (warmUp() ||
      bind(Listener, (struct sockaddr *)&Address, sizeof Address) != 0)
    return 7;
  listen(Listener, 1000);
  // Longer than any window, which must not open before the load starts.
  usleep(700000);
  fputs("open for business\n", stderr);
  for (;;) {
    int Client = accept(Listener, NULL, NULL);
    answer(Client);
    close(Client);
  }
}
