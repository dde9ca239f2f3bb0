// Accounts, the transfers between them, and the checks that a bank would make.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

using Cents = long long;

// NOLINTBEGIN(readability-identifier-naming): fire.yaml uses these names.
class Account {
public:
  Account(std::string owner, Cents opening)
      : owner(std::move(owner)), balance(opening) {}

  void deposit(Cents amount);
  /// Returns false, and changes nothing, if that would overdraw the account.
  bool withdraw(Cents amount);
  Cents worth() const { return balance; }
  const std::string &name() const { return owner; }

private:
  std::string owner;
  Cents balance;
};

class Bank {
public:
  void open(const std::string &owner, Cents opening);
  bool transfer(std::size_t from, std::size_t to, Cents amount);
  /// Throws if the sum of the balances differs from reserves.
  void audit() const;
  /// How long a loan takes to repay, at a tenth of the mean balance a month.
  long long monthsToRepay(Cents loan) const;
  const std::vector<Account> &all() const { return accounts; }

private:
  Account *find(std::size_t number);
  Cents instalment() const;

  std::vector<Account> accounts;
  Cents reserves = 0;
};
// NOLINTEND(readability-identifier-naming)
