// Parses and prints an XML file a number of times.
#include "tinyxml2.h"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

int main(int, char **Argv) {
  std::stringstream Text;
  Text << std::ifstream(Argv[1]).rdbuf();
  std::string Xml = Text.str();
  long PrintedSize = 0;
  for (int Round = std::atoi(Argv[2]); Round > 0; --Round) {
    tinyxml2::XMLDocument Document;
    if (Document.Parse(Xml.data(), Xml.size()) != tinyxml2::XML_SUCCESS)
      return 1;
    tinyxml2::XMLPrinter Printer;
    Document.Print(&Printer);
    PrintedSize += Printer.CStrSize();
  }
  std::printf("%ld\n", PrintedSize);
}
