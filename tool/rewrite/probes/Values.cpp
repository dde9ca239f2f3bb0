#include "rewrite/probes/Values.h"

#include "core/Model.h"
#include "rewrite/ast/Names.h"

#include "clang/AST/DeclTemplate.h"

#include <fmt/core.h>

using namespace clang;

namespace fire {

const char *getAccessorName(QualType Type) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type.getNonReferenceType()->getAsCXXRecordDecl());
  llvm::StringRef Name = getStandardClassName(Type);
  if (!Class || Name.empty() ||
      Class->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return "__opaque";
  const TemplateArgumentList &Arguments = Class->getTemplateArgs();
  QualType Element = Arguments[0].getAsType();
  if (!Element->isArithmeticType() || Element->isBooleanType())
    return "__opaque";
  if (Name == "basic_string" || Name == "vector")
    return "__owner";
  return Name == "basic_string_view" ||
                 (Name == "span" && Arguments[1].getAsIntegral().isAllOnes())
             ? "__view"
             : "__opaque";
}

static void describeEnum(const SyntaxTree &Unit, const EnumDecl &Enum,
                         ValueType &Type) {
  // Before C++11, an unnamed or local type cannot be a template argument.
  if (const LangOptions &Language = Unit.Context.getLangOpts();
      !Enum.isComplete() ||
      (Language.CPlusPlus && !Language.CPlusPlus11 &&
       (!Enum.hasNameForLinkage() || Enum.getParentFunctionOrMethod())))
    return;
  ValueType UnderlyingType = describeType(Unit, Enum.getIntegerType());
  Type.Kinds = UnderlyingType.Kinds;
  Type.Width = UnderlyingType.Width;
  for (const EnumConstantDecl *Enumerator : Enum.enumerators()) {
    int64_t Value = Enumerator->getInitVal().extOrTrunc(64).getExtValue();
    Type.Bounds.resize(2, Value);
    Type.Bounds = {std::min(Type.Bounds[0], Value),
                   std::max(Type.Bounds[1], Value)};
  }
}

ValueType describeType(const SyntaxTree &Unit, QualType WrittenType) {
  const ASTContext &Context = Unit.Context;
  QualType CanonicalType = WrittenType.getNonReferenceType().getCanonicalType();
  ValueType Type{getTypeName(
      WrittenType.getNonReferenceType().getUnqualifiedType(), Context)};
  if (CanonicalType->isVariablyModifiedType() || CanonicalType->isBitIntType())
    return Type;
  if (CanonicalType->isPointerType()) {
    Type.Kinds =
        FirePointer |
        (CanonicalType->getPointeeType()->isCharType() &&
                 !CanonicalType->getPointeeType().isVolatileQualified() &&
                 Context.hasSameUnqualifiedType(CanonicalType->getPointeeType(),
                                                Context.CharTy)
             ? FireBytes
             : 0);
    Type.Width = Context.getTypeSize(Context.VoidPtrTy);
  } else if (CanonicalType->isDependentType()) {
    return Type;
  } else if (CanonicalType->isEnumeralType()) {
    describeEnum(Unit, *cast<EnumDecl>(CanonicalType->getAsTagDecl()), Type);
  } else if (CanonicalType->isBooleanType()) {
    Type.Kinds = FireBool;
    Type.Width = 1;
  } else if (CanonicalType->isIntegerType() &&
             Context.getTypeSize(CanonicalType) <= 64) {
    Type.Kinds =
        CanonicalType->isSignedIntegerType() ? FireSigned : FireUnsigned;
    Type.Width = Context.getTypeSize(CanonicalType);
  } else if (llvm::is_contained(
                 {Context.FloatTy, Context.DoubleTy, Context.LongDoubleTy},
                 Context.getCanonicalType(
                     CanonicalType.getUnqualifiedType()))) {
    Type.Kinds = FireReal;
    Type.Width = std::min<unsigned>(Context.getTypeSize(CanonicalType), 64);
  } else if (CanonicalType->isRecordType() &&
             !CanonicalType->isIncompleteType()) {
    Type.Kinds = getAccessorName(CanonicalType) == std::string_view("__opaque")
                     ? FireOtherKind
                     : FireBytes;
  }
  return Type;
}

bool isScalar(const ValueType &Type) { return Type.Kinds & FireScalars; }

void setType(const SyntaxTree &Unit, SiteOccurrence &Occurrence,
             ValueType Type) {
  if (Type.Kinds && !isScalar(Type))
    Occurrence.SiteInfo.Traits |= IsOptIn;
  if (canThrow(Unit))
    Occurrence.SiteInfo.Traits |= CanThrow;
  Occurrence.SiteInfo.Type = std::move(Type);
}

Probe wrapValue(Range Extent, unsigned Depth, const std::string &Name,
                const std::string &ExtraArguments) {
  return {Extent,
          fmt::format(" __FIRE_{}(" FIRE_SLOT "," FIRE_OBJECT "{}{})", Name,
                      ExtraArguments.empty() ? "" : ",", ExtraArguments),
          fmt::format(" __FIRE_{}_END(" FIRE_SLOT "," FIRE_OBJECT ")", Name),
          Depth};
}

Probe makeThrowProbe(Range Extent, unsigned Depth) {
  return {Extent,      fmt::format("({},", ThrowExpression), ")", Depth, false,
          FeatureThrow};
}

std::string formatInPlaceUpdate(const std::string &Text) {
  return fmt::format("__FIRE_SLOT(" FIRE_SLOT "," FIRE_OBJECT ",({}))", Text);
}

} // namespace fire
