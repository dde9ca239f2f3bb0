// bank ACCOUNTS.csv [TRANSFERS]: opens the accounts, makes a day's transfers,
// audits the books, and writes ledger.txt.
#include "Bank.h"

#include <fstream>
#include <iostream>
#include <random>

static Bank readAccounts(const std::string &Path) {
  std::ifstream File(Path);
  Bank Branch;
  for (std::string Line; std::getline(File, Line);) {
    std::size_t Comma = Line.find(',');
    if (Comma == std::string::npos)
      throw std::runtime_error(Path + ": expected OWNER,CENTS: " + Line);
    Branch.open(Line.substr(0, Comma), std::stoll(Line.substr(Comma + 1)));
  }
  if (Branch.all().empty())
    throw std::runtime_error(Path + ": no accounts");
  return Branch;
}

static long makeTransfers(Bank &Branch, long Count) {
  std::minstd_rand Rng(1);
  long Refused = 0;
  for (long Index = 0; Index < Count; ++Index) {
    std::size_t From = Rng() % Branch.all().size();
    std::size_t To = Rng() % Branch.all().size();
    Refused += !Branch.transfer(From, To, 1 + Rng() % 50'000);
  }
  return Refused;
}

static void writeLedger(const Bank &Branch) {
  std::ofstream Ledger("ledger.txt");
  for (const Account &Entry : Branch.all())
    Ledger << Entry.name() << ' ' << Entry.worth() << '\n';
  if (!Ledger.flush())
    throw std::runtime_error("cannot write ledger.txt");
}

int main(int Argc, char **Argv) {
  if (Argc < 2 || Argc > 3) {
    std::cerr << "usage: bank ACCOUNTS.csv [TRANSFERS]\n";
    return 2;
  }
  try {
    Bank Branch = readAccounts(Argv[1]);
    long Refused = makeTransfers(Branch, Argc == 3 ? std::stol(Argv[2]) : 100);
    Branch.audit();
    writeLedger(Branch);
    std::cout << Refused << " transfers refused\n"
              << "a loan of 10,000.00 takes " << Branch.monthsToRepay(1'000'000)
              << " months\n";
  } catch (const std::exception &Error) {
    std::cerr << "bank: " << Error.what() << '\n';
    return 1;
  }
}
