#include "guards/CallGuards.h"

#include "guards/Formulas.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <array>

namespace looplift::guards {
namespace {

using ir::HostArgument;
using ir::HostCall;
using ir::TypeSet;
using Kind = Guard::Kind;
using Passing = HostArgument::Kind;

std::string spell(Mode mode) {
  constexpr std::array names{"READ",         "WRITE", "OVERWRITE", "KEEP_READING",
                             "KEEP_WRITING", "SHARE", "WAIT"};
  return names[static_cast<std::size_t>(mode)];
}

/// Whether a format holds %n, or a %s whose string need not end.
bool hasConversion(llvm::StringRef format, llvm::StringRef letters, bool withPrecision) {
  while (!(format = format.split('%').second).empty()) {
    const llvm::StringRef flags =
        format.take_front(format.find_first_not_of("0123456789$#+-' *.hlLjzt"));
    format = format.drop_front(flags.size());
    if (!format.empty() && letters.contains(format.front()) &&
        (!withPrecision || flags.contains('.')))
      return true;
    format = format.substr(1);
  }
  return false;
}

/// What a callee does to a cursor's elements. One that is given `(char *)values` sees characters.
Touch inElementsOf(const HostArgument &cursor, const Touch &touch) {
  const auto among = [&](TypeSet types) {
    const bool asBytes = cursor.takenAsBytes && (types & TypeSet(ir::Type::I8));
    return asBytes ? cursor.reach.own : types & cursor.reach.own;
  };
  return {among(touch.read), among(touch.written)};
}

class Planner {
public:
  Planner(const HostCall &call, CallSetting setting, const Context &context, RangeNumbers &numbers)
      : call(call), arguments(call.arguments), setting(setting), context(context), numbers(numbers),
        described(arguments.size()) {}

  CallGuards run(const Summaries &summaries) {
    const Description *description = context.descriptionOf(call);
    Summary summary = summaries.inferred(call);
    if (description && !follow(*description))
      summary = summaries.ignoringDescription(call);
    result.traits |= summary.traits;
    result.culprit = summary.culprit;
    if (description && description->has(Mode::Wait) && summaries.hidesRequests())
      cover(Mode::Write);
    if (!setting.warm)
      return result;
    cover(context.need(summary.wild));
    // A library may hand arrays of its own to the code that launches, and use them afterwards.
    const auto usesNumbers = [&](const Touch &touch) {
      return context.need(touch.within(TypeSet::numbers())).has_value();
    };
    if (setting.callsBack &&
        (has(summary.traits, Traits::CallsBack) || llvm::any_of(summary.deep, usesNumbers)))
      cover(Mode::Write);
    for (std::size_t index = 0; index < arguments.size(); ++index)
      if (!described[index])
        infer(index, summary.shallow[index], summary.deep[index]);
    return result;
  }

private:
  void cover(std::optional<Mode> mode) {
    result.blanket = std::max(result.blanket, blanketFor(mode));
  }

  [[nodiscard]] bool is(std::size_t index, Passing kind) const {
    return index < arguments.size() && arguments[index].kind == kind;
  }

  [[nodiscard]] std::ptrdiff_t cursors() const {
    return std::ranges::count(arguments, Passing::Cursor, &HostArgument::kind);
  }

  /// A cursor over elements that own no memory.
  [[nodiscard]] bool isPlainCursor(std::size_t index) const {
    return is(index, Passing::Cursor) && !arguments[index].reach.contents;
  }

  [[nodiscard]] bool applies(const Range &range) const {
    const bool isCxx = context.program.functions[call.callee].hasBody;
    const auto isCursor = [&](std::size_t index) {
      return isPlainCursor(index) && !(isCxx && arguments[index].reach.beyond);
    };
    if (range.extent == Range::Extent::Formula)
      return isCursor(range.start) ||
             (range.formula.isIndirect && is(range.start, Passing::Cursor));
    return isCursor(range.start) && (range.extent != Range::Extent::Until || isCursor(range.end)) &&
           llvm::all_of(range.factors, [&](const Factor &factor) {
             if (factor.kind == Factor::Kind::Distance)
               return isCursor(factor.argument) && isCursor(factor.last);
             return factor.kind == Factor::Kind::Argument ? is(factor.argument, Passing::Integer)
                                                          : factor.argument < arguments.size();
           });
  }

  /// False if the call does not have the arguments that the description speaks of.
  bool follow(const Description &description) {
    bool fits = true;
    std::vector<const Range *> formulas;
    for (const Range &range : description.ranges) {
      if (!applies(range)) {
        // A null constant in C, or an overload with fewer arguments, leaves nothing to guard.
        if (range.start >= arguments.size() ||
            (is(range.start, Passing::Integer) && !range.formula.isIndirect))
          continue;
        fits = false;
        if (range.mode >= Mode::KeepReading)
          result.traits |= Traits::SharesAll;
        continue;
      }
      described[range.start] = true;
      if (range.extent == Range::Extent::Until)
        described[range.end] = true;
      if (range.extent == Range::Extent::Formula)
        formulas.push_back(&range);
      else
        guard(range);
    }
    guardFormulas(formulas);
    if (description.prints)
      print(*description.prints);
    for (std::size_t index = description.scans.value_or(arguments.size()); index < arguments.size();
         ++index)
      scan(index, *description.scans);
    return fits || description.infers;
  }

  void print(std::size_t format) {
    // With a va_list, the strings are out of sight.
    if (format >= arguments.size() && setting.warm)
      cover(context.need({context.textTypes()}));
    const auto mayHold = [&](llvm::StringRef letters, bool withPrecision) {
      const std::optional<std::string> &text = arguments[format].literal;
      return !text || hasConversion(*text, letters, withPrecision);
    };
    for (auto index = static_cast<unsigned>(format); index < arguments.size(); ++index) {
      if (!is(index, Passing::Cursor))
        continue;
      if (arguments[index].isString && index != format && arguments[format].literal &&
          mayHold("s", true))
        guard({Mode::Read, index, Range::Extent::Unknown}, false);
      else if (arguments[index].isString)
        guard({Mode::Read, index, Range::Extent::String});
      else if (!arguments[index].isConst && mayHold("n", false))
        guard({Mode::Write, index, Range::Extent::Object});
    }
  }

  void scan(std::size_t index, std::size_t format) {
    if (is(index, Passing::Cursor))
      guard({index == format ? Mode::Read : Mode::Write, static_cast<unsigned>(index),
             arguments[index].bytewise ? Range::Extent::String : Range::Extent::Object});
  }

  /// `asBytes`: characters are not text, and may be the bytes of anything.
  void guard(const Range &range, bool asBytes = true) {
    const HostArgument &start = arguments[range.start];
    // A datatype may name memory of any type, however far from the address that goes with it.
    const bool hasDatatype = range.hasDatatype();
    if (start.isNull || (start.origin.kind == ir::Origin::Kind::Private && !hasDatatype))
      return;
    if (range.mode >= Mode::KeepReading) {
      if (!addRange(range))
        result.traits |= Traits::SharesAll;
      return;
    }
    const bool isString = range.extent == Range::Extent::String;
    TypeSet types = start.reach.own;
    // A count of bytes may go on past the first object, as data follows a header.
    const bool countsBytes =
        range.extent == Range::Extent::Product && !range.has(Factor::Kind::Element);
    if (countsBytes || hasDatatype || start.bytewise)
      types |= asBytes && !isString ? TypeSet::all() : context.textTypes();
    const std::optional<Mode> mode =
        context.need({types, range.mode == Mode::Read ? TypeSet() : types});
    if (!mode || !setting.warm || !(hasDatatype || context.isMirrorable(start.origin)))
      return;
    if (range.extent == Range::Extent::Object && (!start.bytewise || start.isString))
      addObject(start.handle, *mode);
    else if (isString && mode == Mode::Read && start.handle && !setting.launches)
      result.guards.push_back({start.handle->span, Kind::String});
    else if (isString && range.mode == Mode::Overwrite && !start.variable && start.handle &&
             setting.alone)
      addHeld({start.handle->span, Kind::NewString});
    else if (!addRange(range))
      addObject(start.variable ? std::optional(ir::Handle{*start.variable}) : std::nullopt, *mode);
  }

  /// One function guards them all, once it has the values of the arguments that any of them uses.
  void guardFormulas(const std::vector<const Range *> &ranges) {
    std::optional<Mode> need;
    Formula all;
    for (const Range *range : ranges) {
      const HostArgument &start = arguments[range->start];
      const TypeSet types = TypeSet::all();
      // A shape may follow pointers in its elements, as to HDF5's strings of variable length.
      const bool mayLeadOn =
          range->formula.isIndirect || (start.reach.own & TypeSet(ir::Type::Pointer));
      if (!start.isNull && (mayLeadOn || context.isMirrorable(start.origin)))
        need = std::max(need, context.need({types, range->mode == Mode::Read ? TypeSet() : types}));
      all.arguments.insert(range->formula.arguments.begin(), range->formula.arguments.end());
      all.sized.insert(range->formula.sized.begin(), range->formula.sized.end());
    }
    // What a formula loads, the library loads too.
    for (const unsigned index : all.arguments)
      if (is(index, Passing::Cursor) && context.isMirrorable(arguments[index].origin))
        need = std::max(need, context.need({arguments[index].reach.own}));
    if (!need || !setting.warm)
      return;
    std::vector<Guard> parts;
    for (const unsigned index : all.arguments) {
      const bool isPointer = is(index, Passing::Cursor);
      const bool isSized = all.sized.contains(index);
      if (isPointer && arguments[index].isNull)
        continue;
      if ((!isPointer && (!is(index, Passing::Integer) || isSized)) || !hasOwnText(index) ||
          (isSized && arguments[index].bytewise && !arguments[index].isString)) {
        cover(need);
        return;
      }
      parts.push_back({arguments[index].handle->span,
                       Kind::Argument,
                       {std::to_string(index), isSized     ? "ELEMENTS"
                                               : isPointer ? "ADDRESS"
                                                           : "NUMBER"}});
    }
    const std::string &name = context.program.functions[call.callee].name;
    parts.push_back({parts.front().span, Kind::Formulas, {identifierFor(name)}});
    result.formulas = defineFormulas(name, ranges);
    addParts(std::move(parts));
  }

  /// The arguments of a pack share their text.
  [[nodiscard]] bool hasOwnText(std::size_t index) const {
    const std::optional<ir::Handle> &handle = arguments[index].handle;
    return handle && llvm::count_if(arguments, [&](const HostArgument &other) {
                       return other.handle && other.handle->span == handle->span;
                     }) == 1;
  }

  void addHeld(Guard guard) {
    result.guards.push_back(std::move(guard));
    ++result.held;
  }

  void addObject(const std::optional<ir::Handle> &handle, Mode mode) {
    if (!handle) {
      cover(mode);
      return;
    }
    result.guards.push_back(guardObject(*handle, mode, setting.launches));
    result.held += setting.launches ? 1 : 0;
  }

  /// The arguments that give a range, and the part that each plays.
  [[nodiscard]] static std::vector<std::pair<unsigned, Kind>> partsOf(const Range &range) {
    std::vector<std::pair<unsigned, Kind>> parts{
        {range.start, range.mode == Mode::Wait ? Kind::MpiRequests : Kind::From}};
    if (range.extent == Range::Extent::Until)
      parts.emplace_back(range.end, Kind::Until);
    if (range.extent == Range::Extent::Object && range.mode != Mode::Wait)
      parts.emplace_back(range.start, Kind::Element);
    constexpr std::array roles{Kind::Times,      Kind::Element,    Kind::First,     Kind::MpiType,
                               Kind::MpiRanks,   Kind::MpiRoot,    Kind::MpiMember, Kind::MpiPeer,
                               Kind::MpiSources, Kind::MpiTargets, Kind::MpiCounts, Kind::MpiPlaces,
                               Kind::MpiOffsets, Kind::MpiTypes};
    for (const Factor &factor : range.factors) {
      parts.emplace_back(factor.argument, roles[static_cast<std::size_t>(factor.kind)]);
      if (factor.kind == Factor::Kind::Distance)
        parts.emplace_back(factor.last, Kind::Last);
    }
    return parts;
  }

  bool addRange(const Range &range) {
    if (range.extent == Range::Extent::String || range.extent == Range::Extent::Unknown)
      return false;
    std::vector<Guard> parts;
    for (const auto &[index, kind] : partsOf(range)) {
      const bool isSizeless = arguments[index].bytewise && (!arguments[index].takenAsBytes ||
                                                            range.extent == Range::Extent::Object);
      if (!hasOwnText(index) || (kind == Kind::Element && isSizeless))
        return false;
      parts.push_back({arguments[index].handle->span, kind});
    }
    // A launch in between, or another range that overlaps it, would use bytes never fetched.
    const bool alone = !setting.launches && cursors() == 1;
    const Mode mode = range.mode == Mode::Overwrite && !alone ? Mode::Write : range.mode;
    if (mode != Mode::Wait)
      parts.front().arguments = {spell(mode), std::to_string(range.constant)};
    addParts(std::move(parts));
    return true;
  }

  void addParts(std::vector<Guard> parts) {
    const std::size_t number = numbers.try_emplace(parts, numbers.size() + 1).first->second;
    for (Guard &part : parts)
      part.arguments.insert(part.arguments.begin(),
                            {std::to_string(number), std::to_string(parts.size())});
    llvm::append_range(result.guards, parts);
    result.held += parts.size();
    result.hasRanges = true;
  }

  void infer(std::size_t index, const Touch &shallow, const Touch &deep) {
    const HostArgument &argument = arguments[index];
    const ir::Reach &reach = argument.reach;
    const bool isView = reach.viewsBytes && !reach.beyond;
    const Touch near = argument.isConst ? Touch{deep.read, {}} : deep;
    const Touch owned = isView ? Touch{deep.read, {}} : near;
    cover(context.need(context.beyond(deep, reach)));
    if (argument.kind == Passing::Cursor) {
      cover(context.need(context.inContents(owned, reach)));
      inferExtent(index, shallow, near);
      return;
    }
    const std::optional<Mode> outer = context.need((shallow | near).within(reach.own));
    const std::optional<Mode> inner = context.need(context.inContents(owned, reach));
    if (inner && argument.handle) {
      addHeld({argument.handle->span,
               argument.handle->isPointer ? Kind::ContentsAt : Kind::Contents,
               {spell(*inner)}});
    } else {
      cover(inner);
    }
    if (outer && context.isMirrorable(argument.origin))
      addObject(argument.handle, *outer);
  }

  /// The standard library takes elements as a pair of cursors, and characters as a string or with
  /// a count. Of any other cursor, the extent is unknown.
  void inferExtent(std::size_t position, const Touch &shallow, const Touch &deep) {
    const auto index = static_cast<unsigned>(position);
    const HostArgument &argument = arguments[index];
    const Touch touch = inElementsOf(argument, deep);
    const Touch first = inElementsOf(argument, shallow);
    // A callee that only reads arrays may still store a result through this pointer.
    if (touch == Touch() || (first.written && !touch.written)) {
      const std::optional<Mode> mode = context.need(first);
      if (mode && context.isMirrorable(argument.origin))
        addObject(argument.handle, *mode);
    }
    if (touch == Touch())
      return;
    const Mode mode = touch.written ? Mode::Write : Mode::Read;
    using Role = HostArgument::Role;
    if (argument.role == Role::FirstOfPair && is(index + 1, Passing::Cursor)) {
      described[index + 1] = true;
      guard({mode, index, Range::Extent::Until, index + 1});
    } else if (argument.role == Role::Counted && argument.isString &&
               is(index + 1, Passing::Integer)) {
      guard({mode, index, Range::Extent::Product, 0, 1, {{Factor::Kind::Argument, index + 1}}});
    } else if (argument.role == Role::Terminated && argument.isString && cursors() == 1) {
      guard({mode, index, Range::Extent::String});
    } else {
      guard({mode, index, Range::Extent::Unknown}, !argument.isString);
    }
  }

  const HostCall &call;
  const std::vector<HostArgument> &arguments;
  CallSetting setting;
  const Context &context;
  RangeNumbers &numbers;
  std::vector<bool> described;
  CallGuards result;
};

} // namespace

Blanket blanketFor(std::optional<Mode> mode) {
  if (!mode)
    return Blanket::None;
  return mode == Mode::Read ? Blanket::ReadAll : Blanket::Unseen;
}

Guard guardObject(const ir::Handle &handle, Mode mode, bool held) {
  if (held)
    return {handle.span, handle.isPointer ? Kind::HeldAt : Kind::Held, {spell(mode)}};
  if (mode == Mode::Read)
    return {handle.span, handle.isPointer ? Kind::ReadAt : Kind::Read};
  if (handle.isPointer)
    return {handle.span, Kind::WriteAt};
  return {handle.span, mode == Mode::Overwrite ? Kind::Overwrite : Kind::Write};
}

CallGuards guardCall(const HostCall &call, CallSetting setting, const Context &context,
                     const Summaries &summaries, RangeNumbers &numbers) {
  return Planner(call, setting, context, numbers).run(summaries);
}

} // namespace looplift::guards
