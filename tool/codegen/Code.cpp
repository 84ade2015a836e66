#include "codegen/Code.h"

#include "ir/Math.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

namespace looplift::codegen {
namespace {

using namespace ir;
using Kind = Stmt::Kind;

/// C++'s keywords that C lacks, CUDA's names, the macros of its headers, and the runtime's names.
constexpr llvm::StringLiteral ReservedWords =
    "alignas alignof and and_eq asm bitand bitor bool catch class compl concept const_cast "
    "consteval constexpr constinit decltype delete dynamic_cast explicit export false friend "
    "inline mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected "
    "public reinterpret_cast requires static_assert static_cast template this thread_local throw "
    "true try typeid typename typeof using virtual wchar_t xor xor_eq char16_t char32_t threadIdx "
    "blockIdx blockDim gridDim warpSize assert errno linux unix stdin stdout stderr NULL EOF NAN "
    "INFINITY HUGE_VAL RAND_MAX CHAR_BIT BYTE_ORDER BIG_ENDIAN LITTLE_ENDIAN PATH_MAX isNaN "
    "Replay looplift results along both late early kept launch site nests place mine rank wave "
    "boxes tile tiles cell corner palette Tile Tiles TileTable Corner Field fieldOf Spacing "
    "Palette DictionaryKeeper Pass TimeTiling Unfetched offsetof Level StructForm tileThreads "
    "holds "
    "surveying Index Address Array Axis Boxes BoxTable Place Range Dimension Launch Site Nest In "
    "Out Aliased Pair8 Pair16 Results Scatter Read Write Overwrite Certain Possible at atomicAdd "
    "combine least greatest quotient modulo pointer addressOf valueAt storeAt beforeStore "
    "storeIfChanged keyOf bitCast trips anything sizeOf neverNegative neverZero hull overlap "
    "atLeast atMost without sweep bytes asUnsigned wrappedInto space ProductTile ProductTiles "
    "TileSpace SquareTiles LineTiles Lies tileOperand alongX alongY RowBlock RowBlocks RowSpace "
    "expect expectNothing Agreement quotientOf remainderOf shiftedRight masked areNested "
    "blockThreads rider aboard LastKey isLastToEnd Stride asSigned entryOf "
    "beforeStoreThrough char8_t co_await co_return co_yield";

/// Whether generated code may make this name from another: `u_s0` is a stride of `u`.
bool looksDerived(llvm::StringRef name) {
  static const llvm::Regex ending(
      "_(s[0-9]|slot|each|additions|own|from|candidates|nan|results|total|field|form|rider)$");
  return ending.match(name);
}

bool isReserved(llvm::StringRef name) {
  static const llvm::StringSet<> words = [] {
    llvm::SmallVector<llvm::StringRef> list;
    ReservedWords.split(list, ' ');
    return llvm::StringSet<>(llvm::from_range, list);
  }();
  return words.contains(name) || mathFunction(name) || looksDerived(name) ||
         name.starts_with("LOOPLIFT_") || name.starts_with("M_") || name.starts_with("FP_") ||
         name.ends_with("_MAX") || name.ends_with("_MIN");
}

ExprSet storageIn(Effects effects) {
  effects.read.merge(effects.assigned);
  return std::move(effects.read);
}

std::string_view compoundOperator(Op op) {
  static const std::map<Op, std::string_view> symbols{
      {Op::Add, "+="}, {Op::Subtract, "-="}, {Op::Multiply, "*="}};
  const auto found = symbols.find(op);
  return found == symbols.end() ? "" : found->second;
}

} // namespace

std::string CodePrinter::legalName(const std::string &wanted) const {
  std::string name;
  for (const char letter : llvm::StringRef(wanted).ltrim('_'))
    name += llvm::isAlnum(letter) || letter == '_'
                ? std::string(1, letter)
                : fmt::format("x{:02x}", static_cast<unsigned char>(letter));
  return isReserved(name) ? name + "_"
                          : (!name.empty() && llvm::isDigit(name[0]) ? "v" : "") + name;
}

std::string CodePrinter::nameOf(const analysis::Array &array) {
  std::string &name = arrays[array];
  if (name.empty())
    name = claim(array.root->name.empty() ? "array" : array.root->name);
  return name;
}

void CodePrinter::spellAs(Expr variable, std::string text) {
  spellings[variable] = std::move(text);
}

std::string CodePrinter::special(Expr expr) {
  if (const auto spelled = spellings.find(expr); spelled != spellings.end())
    return spelled->second;
  if (expr->op == Op::Variable || expr->op == Op::Array)
    used.insert(expr);
  if (expr->op == Op::Index)
    return fmt::format("({} + {})", print(expr[0]), print(binary(Op::Multiply, expr[1], expr[2])));
  if (expr->op == Op::Field)
    return expr->integer ? fmt::format("({} + {})", print(expr[0]), expr->integer)
                         : "(" + print(expr[0]) + ")";
  return "";
}

BodyWriter::BodyWriter(CodePrinter &printer, const Body &body, const ExprSet &outer,
                       ExprMap initial)
    : printer(printer), body(body), initial(std::move(initial)),
      assigned(effectsOf(body).assigned) {
  ExprSet locals;
  forEachStmt(body, [&](const Stmt &stmt) {
    const Expr storage = storageSetBy(stmt);
    if (storage && stmt.kind != Kind::For && !outer.contains(storage))
      locals.insert(storage);
    assignments[storage] += stmt.kind == Kind::Assign;
    if (stmt.kind == Kind::Block && !stmt.body.empty())
      endsBlock.emplace(&stmt.body.back(), stmt.label);
  });
  placeDeclarations(body, locals);
}

/// The list holds every mention of these variables.
void BodyWriter::placeDeclarations(const Body &list, const ExprSet &variables) {
  std::map<Expr, std::vector<const Stmt *>> mentions;
  std::map<const Body *, ExprSet> inside;
  for (const Stmt &stmt : list) {
    for (const Body *part : {&stmt.body, &stmt.otherwise})
      inside[part] = storageIn(effectsOf(*part));
    for (const Expr storage : storageIn(effectsOf(stmt)))
      if (variables.contains(storage) && (stmt.kind != Kind::Declare || storage->op == Op::Array))
        mentions[storage].push_back(&stmt);
  }
  std::map<const Body *, ExprSet> deeper;
  for (const auto &[storage, where] : mentions) {
    const Stmt &first = *where.front();
    const bool readsIt = std::ranges::any_of(
        operandsOf(first), [&](Expr operand) { return ir::mentions(operand, storage); });
    const auto isIn = [&](const Body &part) { return inside.at(&part).contains(storage); };
    if (first.target == storage && first.kind != Kind::For && !readsIt)
      declaring.insert(&first);
    else if (where.size() == 1 && !readsIt && isIn(first.body) != isIn(first.otherwise))
      deeper[isIn(first.body) ? &first.body : &first.otherwise].insert(storage);
    else
      declaredFirst.insert(storage);
  }
  for (const auto &[part, within] : deeper)
    placeDeclarations(*part, within);
}

std::string BodyWriter::declaration(Expr storage) {
  if (storage->op == Op::Array)
    return fmt::format("{} {}[{}];\n", spell(storage->type), printer.nameOf(storage),
                       storage->integer);
  const auto entry = initial.find(storage);
  return fmt::format("{} {} = {};\n", spell(storage->type), printer.nameOf(storage),
                     printer.print(entry == initial.end() ? zero(storage->type) : entry->second));
}

std::string BodyWriter::write() {
  std::string text;
  for (const Expr storage : declaredFirst)
    text += declaration(storage);
  return text + write(body);
}

std::string BodyWriter::write(const Body &list) {
  std::string text;
  for (const Stmt &stmt : list)
    text += write(stmt);
  return text;
}

std::string BodyWriter::governed(const std::string &head, const Body &list) {
  return fmt::format("{} {{\n{}}}\n", head, write(list));
}

std::string BodyWriter::assignment(const Stmt &stmt) {
  const std::string target = printer.print(stmt.target);
  if (declaring.contains(&stmt))
    return fmt::format("{}{} {} = {};\n", assignments[stmt.target] == 1 ? "const " : "",
                       spell(stmt.target->type), target, printer.print(stmt.value));
  if (const std::string_view symbol = compoundOperator(stmt.value->op);
      !symbol.empty() && stmt.value[0] == stmt.target)
    return fmt::format("{} {} {};\n", target, symbol, printer.print(stmt.value[1]));
  return fmt::format("{} = {};\n", target, printer.print(stmt.value));
}

std::string BodyWriter::writeLoop(const Stmt &loop) {
  std::set<unsigned> left{loop.label};
  for (auto [block, end] = endsBlock.equal_range(&loop); block != end; ++block)
    left.insert(block->second);
  std::swap(left, leftByBreak);
  std::string head = "for (;;)";
  if (loop.kind == Kind::For) {
    const std::string counter = printer.nameOf(loop.target);
    std::string limit = printer.print(loop.limit);
    std::string start = printer.print(loop.value);
    if (hasLoad(loop.limit) || mentionsAny(loop.limit, effectsOf(loop.body).assigned)) {
      const std::string end = printer.claim(counter + "_end");
      start += fmt::format(", {} = {}", end, std::exchange(limit, end));
    }
    head =
        fmt::format("for ({0} {1} = {2}; {1} {3} {4}; {5})", spell(loop.target->type), counter,
                    start, loop.step > 0 ? "<" : ">",
                    limit.find_first_of("?&|^<>=") == std::string::npos ? limit : "(" + limit + ")",
                    loop.step == 1 ? "++" + counter : fmt::format("{} += {}", counter, loop.step));
  }
  const std::string text = governed(head, loop.body);
  leftByBreak = std::move(left);
  return withLabel(loop, text);
}

std::string BodyWriter::withLabel(const Stmt &stmt, const std::string &text) {
  const auto label = labels.find(stmt.label);
  return label == labels.end() ? text : fmt::format("{}{}:;\n", text, label->second);
}

std::string BodyWriter::write(const Stmt &stmt) {
  if (std::optional<std::string> text = special(stmt))
    return std::move(*text);
  switch (stmt.kind) {
  case Kind::Declare:
    return declaring.contains(&stmt) ? declaration(stmt.target) : "";
  case Kind::Assign:
    return assignment(stmt);
  case Kind::If: {
    std::string text = governed(fmt::format("if ({})", printer.print(stmt.value)), stmt.body);
    return stmt.otherwise.empty() ? text : text + governed("else", stmt.otherwise);
  }
  case Kind::Loop:
  case Kind::For:
    return writeLoop(stmt);
  case Kind::Block:
    return withLabel(stmt, governed("", stmt.body));
  case Kind::Leave:
    if (leftByBreak.contains(stmt.label))
      return "break;\n";
    if (!labels.contains(stmt.label))
      labels[stmt.label] = printer.claim("done");
    return fmt::format("goto {};\n", labels[stmt.label]);
  case Kind::Assume:
    break;
  }
  return "";
}

std::string defineTables(CodePrinter &printer, const std::set<Expr> &used) {
  std::string text;
  for (const Expr table : used) {
    if (table->op != Op::Array || isStorage(table))
      continue;
    std::vector<std::string> values;
    for (const Expr value : table->operands)
      values.push_back(printer.print(value));
    text += fmt::format("static const {} {}[] = {{{}}};\n", spell(table->type),
                        printer.nameOf(table), fmt::join(values, ", "));
  }
  return text;
}

std::string placeOf(const Location &where) {
  const std::string quoted = literal(where.file);
  return fmt::format("{}:{}", quoted.substr(1, quoted.size() - 2), where.line);
}

std::string withoutComments(const std::string &text) {
  std::string code;
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    code += line.starts_with("//") ? "" : line.str() + "\n";
  return code;
}

} // namespace looplift::codegen
