#include "Pages.h"

#include <stdexcept>

Counters::Counters(Database &Shop)
    : Customer(std::stoi(Shop.query("SELECT MAX(id) FROM customer")[0][0])),
      Order(std::stoi(Shop.query("SELECT MAX(id) FROM orders")[0][0])) {}

std::string Visit::field(const std::string &Name,
                         const std::string &Default) const {
  auto It = Fields.find(Name);
  return It == Fields.end() ? Default : It->second;
}

std::string Visit::number(const std::string &Name, int Default) const {
  std::string Text = field(Name, std::to_string(Default));
  if (Text.empty() || Text.size() > 9 ||
      Text.find_first_not_of("0123456789") != std::string::npos)
    throw std::invalid_argument(Name + " is not a number");
  return Text;
}

namespace {

std::string escape(const std::string &Text) {
  std::string Escaped;
  for (char C : Text)
    Escaped += C == '<' ? "&lt;" : C == '&' ? "&amp;" : std::string(1, C);
  return Escaped;
}

/// Each row starts with an item's number, which becomes a link.
std::string list(const Rows &Items) {
  std::string Html = "<ul>\n";
  for (const Row &Item : Items) {
    Html += "<li><a href=\"/prod?item=" + Item[0] + "\">" + escape(Item[1]) +
            "</a>";
    for (size_t I = 2; I < Item.size(); ++I)
      Html += ", " + escape(Item[I]);
    Html += "\n";
  }
  return Html + "</ul>\n";
}

std::string form(const std::string &Action, const std::string &Field) {
  return "<form method=post action=" + Action + "><label>" + Field +
         " <input name=" + Field + "></label></form>\n";
}

std::string cartOf(const Visit &In) {
  return list(In.Shop.query(
      "SELECT id, title, quantity, cents * quantity FROM cart_line "
      "JOIN item ON item = id WHERE cart = $1 ORDER BY id",
      {In.Cart}));
}

std::string home(const Visit &In) {
  return list(In.Shop.query(
      "SELECT id, title FROM item WHERE id >= $1 ORDER BY id LIMIT 5",
      {In.number("item")}));
}

std::string newProducts(const Visit &In) {
  return list(
      In.Shop.query("SELECT id, title, author FROM item WHERE subject = $1 "
                    "ORDER BY published DESC, id LIMIT 50",
                    {In.number("subject")}));
}

std::string bestSellers(const Visit &In) {
  return list(In.Shop.query(
      "SELECT id, title, SUM(quantity) AS sold FROM order_line JOIN item ON "
      "item = id "
      "WHERE subject = $1 AND orders > (SELECT MAX(id) - 3333 FROM orders) "
      "GROUP BY id, title ORDER BY sold DESC, id LIMIT 50",
      {In.number("subject")}));
}

std::string productDetail(const Visit &In) {
  return list(In.Shop.query(
      "SELECT id, title, author, cents, stock FROM item WHERE id = $1 "
      "OR id = (SELECT related FROM item WHERE id = $1) ORDER BY id",
      {In.number("item")}));
}

std::string searchResults(const Visit &In) {
  return list(In.Shop.query("SELECT id, title, author FROM item WHERE title "
                            "LIKE $1 OR author LIKE $1 "
                            "ORDER BY title LIMIT 50",
                            {'%' + In.field("text", "42") + '%'}));
}

std::string shoppingCart(const Visit &In) {
  In.Shop.query(
      "INSERT INTO cart_line VALUES ($1, $2, 1) ON CONFLICT (cart, item) "
      "DO UPDATE SET quantity = cart_line.quantity + 1",
      {In.Cart, In.number("item")});
  return cartOf(In);
}

/// A name registers a new customer.
std::string buyRequest(const Visit &In) {
  std::string Customer = In.number("customer"), Name = In.field("name", "");
  if (!Name.empty()) {
    Customer = std::to_string(++In.Last.Customer);
    In.Shop.query("INSERT INTO customer VALUES ($1, $2, 0)", {Customer, Name});
  }
  Rows Match = In.Shop.query(
      "SELECT name, discount FROM customer WHERE id = $1", {Customer});
  if (Match.empty())
    throw std::invalid_argument("no such customer");
  return "<p>" + escape(Match[0][0]) + " gets " + Match[0][1] + "% off.\n" +
         cartOf(In) + "<form method=post action=\"/buyc?customer=" + Customer +
         "\"><button>Buy</button></form>\n";
}

std::string buyConfirm(const Visit &In) {
  std::string Customer = In.number("customer"), Bought = cartOf(In);
  std::string Order = std::to_string(++In.Last.Order);
  In.Shop.query("BEGIN");
  try {
    In.Shop.query("INSERT INTO orders VALUES ($1, $2)", {Order, Customer});
    // Items are locked in order, so that two buyers cannot deadlock.
    for (const Row &Line : In.Shop.query("SELECT item, quantity FROM cart_line "
                                         "WHERE cart = $1 ORDER BY item",
                                         {In.Cart})) {
      In.Shop.query("INSERT INTO order_line VALUES ($1, $2, $3)",
                    {Order, Line[0], Line[1]});
      In.Shop.query("UPDATE item SET stock = stock - $2 + CASE WHEN stock - $2 "
                    "< 10 THEN 21 ELSE 0 END WHERE id = $1",
                    Line);
    }
    In.Shop.query("DELETE FROM cart_line WHERE cart = $1", {In.Cart});
    In.Shop.query("COMMIT");
  } catch (const std::exception &) {
    In.Shop.query("ROLLBACK");
    throw;
  }
  return "<p>Order " + Order + " is on its way.\n" + Bought;
}

std::string orderDisplay(const Visit &In) {
  return list(In.Shop.query(
      "SELECT id, title, quantity FROM order_line JOIN item ON item = id WHERE "
      "orders = (SELECT MAX(id) FROM orders WHERE customer = $1) ORDER BY id",
      {In.number("customer")}));
}

std::string adminRequest(const Visit &In) {
  return productDetail(In) + form("/admc?item=" + In.number("item"), "cents");
}

/// Sets the price, and relates the item to what its buyers bought most.
std::string adminConfirm(const Visit &In) {
  In.Shop.query("UPDATE item SET cents = $2, related = COALESCE((SELECT "
                "other.item FROM order_line this "
                "JOIN order_line other ON other.orders = this.orders WHERE "
                "this.item = $1 AND other.item <> $1 "
                "GROUP BY other.item ORDER BY SUM(other.quantity) DESC, "
                "other.item LIMIT 1), related) WHERE id = $1",
                {In.number("item"), In.number("cents", 999)});
  return productDetail(In);
}

} // namespace

const std::vector<Page> &pages() {
  static const std::vector<Page> Pages = {
      {"/(home)?", "Home", home},
      {"/newp", "New products", newProducts},
      {"/bess", "Best sellers", bestSellers},
      {"/prod", "Product detail", productDetail},
      {"/sreq", "Search",
       [](const Visit &In) { return home(In) + form("/sres", "text"); }},
      {"/sres", "Search results", searchResults},
      {"/shop", "Shopping cart", shoppingCart},
      {"/creg", "Registration",
       [](const Visit &) {
         return form("/buyr", "customer") + form("/buyr", "name");
       }},
      {"/buyr", "Buy request", buyRequest},
      {"/buyc", "Buy confirmation", buyConfirm},
      {"/ordi", "Order inquiry",
       [](const Visit &) { return form("/ordd", "customer"); }},
      {"/ordd", "Last order", orderDisplay},
      {"/admr", "Change an item", adminRequest},
      {"/admc", "Item changed", adminConfirm}};
  return Pages;
}
