// Formats the names of declarations and types for fault files and reports.
#pragma once

#include "faults/Site.h"

#include "clang/AST/ASTContext.h"

namespace fire {

/// Includes classes and named namespaces, but no template arguments.
std::string getQualifiedName(const clang::NamedDecl &Decl);

std::string formatSignature(const clang::FunctionDecl &Function);

std::string getTypeName(clang::QualType Type, const clang::ASTContext &Context);

/// Returns the name of a standard library class, such as "vector"; empty for
/// other types.
llvm::StringRef getStandardClassName(clang::QualType Type);

/// Whether the return type of \p Function is deduced from its return
/// statements.
bool hasDeducedReturnType(const clang::FunctionDecl &Function);

} // namespace fire
