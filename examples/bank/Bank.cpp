#include "Bank.h"

#include <stdexcept>

// NOLINTBEGIN(readability-identifier-naming): fire.yaml uses these names.
void Account::deposit(Cents amount) {
  if (amount <= 0)
    throw std::invalid_argument("a deposit must be positive");
  if (__builtin_add_overflow(balance, amount, &amount))
    throw std::overflow_error("the balance is too large");
  balance = amount;
}

bool Account::withdraw(Cents amount) {
  if (amount <= 0)
    throw std::invalid_argument("a withdrawal must be positive");
  if (amount > balance)
    return false;
  balance -= amount;
  return true;
}

void Bank::open(const std::string &owner, Cents opening) {
  if (opening < 0)
    throw std::invalid_argument("an account cannot open in debt");
  accounts.emplace_back(owner, opening);
  reserves += opening;
}

Account *Bank::find(std::size_t number) {
  if (number >= accounts.size())
    throw std::out_of_range("no such account");
  return &accounts[number];
}

bool Bank::transfer(std::size_t from, std::size_t to, Cents amount) {
  Account *payee = find(to);
  if (!find(from)->withdraw(amount))
    return false;
  payee->deposit(amount);
  return true;
}

void Bank::audit() const {
  Cents total = 0;
  for (const Account &account : accounts)
    total += account.worth();
  if (total != reserves)
    throw std::logic_error("the books do not balance");
}

Cents Bank::instalment() const {
  return reserves / static_cast<Cents>(accounts.size()) / 10 + 1;
}

long long Bank::monthsToRepay(Cents loan) const {
  long long months = 0;
  for (; loan > 0; ++months)
    loan -= instalment();
  return months;
}
// NOLINTEND(readability-identifier-naming)
