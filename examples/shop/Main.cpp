// A small bookshop to put under load. It has no accounts or access control, and
// listens on loopback only.
#include "Pages.h"

#include <httplib.h>

#include <iostream>

namespace {

/// A pool of database connections, granted in FIFO order.
class Pool {
public:
  Pool(const std::string &Name, int Size) {
    for (int I = 0; I < Size; ++I)
      Idle.push_back(Name.starts_with("postgresql://") ? openPostgres(Name)
                                                       : openSqlite(Name));
  }

  /// The connection returns to the pool when the result is destroyed.
  std::shared_ptr<Database> borrow() {
    std::unique_lock Guard(Lock);
    size_t Ticket = Tickets++;
    Changed.wait(Guard, [&] { return Ticket == Served && !Idle.empty(); });
    ++Served;
    Database *Connection = Idle.back().release();
    Idle.pop_back();
    Changed.notify_all();
    return {Connection, [this](Database *Released) {
              std::lock_guard Guard(Lock);
              Idle.emplace_back(Released);
              Changed.notify_all();
            }};
  }

private:
  std::mutex Lock;
  std::condition_variable Changed;
  std::vector<std::unique_ptr<Database>> Idle;
  size_t Tickets = 0, Served = 0;
};

void serve(const Page &Route, Pool &Connections, Counters &LastIds,
           const httplib::Request &Request, httplib::Response &Response) {
  static const std::regex Cookie(R"(\bcart=(\d{1,9})\b)");
  std::string Cookies = Request.get_header_value("Cookie");
  std::smatch Match;
  std::string Cart = std::regex_search(Cookies, Match, Cookie)
                         ? Match.str(1)
                         : std::to_string(++LastIds.Cart);
  Response.set_header("Set-Cookie", "cart=" + Cart + "; Path=/");
  try {
    std::string Body =
        Route.Render({*Connections.borrow(), LastIds, Request.params, Cart});
    Response.set_content("<!DOCTYPE html><title>Bookshop</title><h1>" +
                             std::string(Route.Title) + "</h1>\n" + Body,
                         "text/html");
  } catch (const std::exception &Error) {
    Response.status =
        dynamic_cast<const std::invalid_argument *>(&Error) ? 400 : 500;
    Response.set_content(Error.what(), "text/plain");
  }
}

} // namespace

int main(int Argc, char **Argv) try {
  if (Argc < 2 || Argc > 3) {
    std::cerr << "usage: shop PORT [SQLITE-FILE | postgresql://...]\nPort 0 "
                 "takes a free one.\n";
    return 2;
  }
  Pool Connections(Argc > 2 ? Argv[2] : "shop.db", 2);
  createCatalogue(*Connections.borrow());
  Counters LastIds(*Connections.borrow());

  httplib::Server Server;
  // Each connection occupies a thread, so the pool needs one per client.
  Server.new_task_queue = [] { return new httplib::ThreadPool(256); };
  Server.set_tcp_nodelay(true);
  Server.set_keep_alive_max_count(1'000'000);
  Server.set_keep_alive_timeout(600);
  for (const Page &Route : pages()) {
    auto Handle = [&](const auto &Request, auto &Response) {
      serve(Route, Connections, LastIds, Request, Response);
    };
    Server.Get(Route.Path, Handle).Post(Route.Path, Handle);
  }
  int Listener = -1;
  Server.set_socket_options([&](int Socket) { Listener = Socket; });
  int Port = std::stoi(Argv[1]);
  if (!Port)
    Port = Server.bind_to_any_port("127.0.0.1");
  else if (!Server.bind_to_port("127.0.0.1", Port))
    Port = -1;
  if (Port < 0)
    throw std::runtime_error("cannot listen on that port");
  // The library's backlog of 5 would delay a burst of new connections by a
  // second.
  listen(Listener, SOMAXCONN);
  std::cout << "http://127.0.0.1:" << Port << '\n' << std::flush;
  return Server.listen_after_bind() ? 0 : 1;
} catch (const std::exception &Error) {
  std::cerr << "shop: " << Error.what() << '\n';
  return 1;
}
