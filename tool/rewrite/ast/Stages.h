// Declares the stages from Clang's AST to the file analyses, in execution
// order.
#pragma once

#include "rewrite/ast/SyntaxTree.h"

namespace fire {

/// Adds every body in the selected files, and in their templates' instances.
void collectBodies(SyntaxTree &Unit);

/// Selects the statements of \p Body to clone.
void findCloneRegions(const SyntaxTree &Unit, CodeBody &Body);

void findSuppressionRanges(const SyntaxTree &Unit, CodeBody &Body);

void findOutline(const SyntaxTree &Unit, CodeBody &Body);

void addArgumentProbes(const SyntaxTree &Unit, CodeBody &Body);
void addReturnProbes(const SyntaxTree &Unit, CodeBody &Body);
void addFieldProbes(const SyntaxTree &Unit, CodeBody &Body);
void addCallProbes(const SyntaxTree &Unit, CodeBody &Body);

/// Runs the selected operators over all bodies.
void makeMutants(SyntaxTree &Unit);

/// Sets RunsBeforeTests on the mutants that a constant expression may execute.
void markCompileTimeMutants(SyntaxTree &Unit);

/// Whether \p Decl, or a class around it, has a "fire: inject" marker.
bool isMarked(SourceMap &Files, const clang::Decl &Decl);

/// The same for "fire: skip".
bool isSkipped(SourceMap &Files, const clang::Decl &Decl);

/// Returns the reason to filter out a mutant at \p Node, such as logging, or
/// null.
const char *getFilterReason(const SyntaxTree &Unit, const SyntaxNode &Node);

} // namespace fire
