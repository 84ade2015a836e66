// The functions of BLAS and FFTW whose calls go through the runtime, and what their parameters
// mean. The translator matches declarations against this, and the runtime reads arguments by it.
#ifndef LOOPLIFT_ROUTINES_H
#define LOOPLIFT_ROUTINES_H

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace looplift::routines {

/// What stands in front of a family's name for single, double, complex and double complex.
using Prefixes = std::array<std::string_view, 4>;
constexpr Prefixes all{"s", "d", "c", "z"};
constexpr Prefixes reals{"s", "d"};
constexpr Prefixes complexes{"", "", "c", "z"};
constexpr Prefixes mixed{"", "", "cs", "zd"};
constexpr Prefixes norms{"s", "d", "sc", "dz"};
constexpr Prefixes indices{"is", "id", "ic", "iz"};

enum class Result : std::uint8_t { None, Element, Real, Index };

/// The parameters, in Fortran's order. An array that is written has a capital.
///   t T u d s    how A and B are transposed; which triangle; the diagonal; the side
///   m n k l h    sizes, and a band's lower and upper diagonals
///   a b          alpha and beta; r and q if they are real in a complex routine
///   c p          a real number of a rotation; five of them
///   x y e f g    the vectors x and y, and the matrices A, B and C
///   i            the increment or leading dimension of the array before. A packed matrix has none.
struct BlasFamily {
  Prefixes prefixes;
  std::string_view name;
  std::string_view parameters;
  /// The sizes whose product says whether a call is brief.
  std::string_view sizes;
  Result result = Result::None;

  [[nodiscard]] constexpr bool hasAny(std::string_view letters) const {
    return parameters.find_first_of(letters) != std::string_view::npos;
  }
  [[nodiscard]] constexpr int level() const { return hasAny("FG") ? 3 : (hasAny("eE") ? 2 : 1); }
};

// clang-format off
inline constexpr BlasFamily blasFamilies[] = {
    {all, "swap", "nXiYi", "n"},
    {all, "copy", "nxiYi", "n"},
    {all, "axpy", "naxiYi", "n"},
    {all, "scal", "naXi", "n"},                         {mixed, "scal", "nrXi", "n"},
    {reals, "rot", "nXiYicc", "n"},                     {mixed, "rot", "nXiYicc", "n"},
    {reals, "rotm", "nXiYip", "n"},
    {reals, "dot", "nxiyi", "n", Result::Element},
    {complexes, "dotu", "nxiyi", "n", Result::Element}, {complexes, "dotc", "nxiyi", "n", Result::Element},
    {norms, "nrm2", "nxi", "n", Result::Real},          {norms, "asum", "nxi", "n", Result::Real},
    {indices, "amax", "nxi", "n", Result::Index},

    {all, "gemv", "tmnaeixibYi", "mn"},                 {all, "gbmv", "tmnlhaeixibYi", "mn"},
    {reals, "symv", "unaeixibYi", "nn"},                {complexes, "hemv", "unaeixibYi", "nn"},
    {reals, "sbmv", "unkaeixibYi", "nn"},               {complexes, "hbmv", "unkaeixibYi", "nn"},
    {reals, "spmv", "unaexibYi", "nn"},                 {complexes, "hpmv", "unaexibYi", "nn"},
    {all, "trmv", "utdneiXi", "nn"},                    {all, "trsv", "utdneiXi", "nn"},
    {all, "tbmv", "utdnkeiXi", "nn"},                   {all, "tbsv", "utdnkeiXi", "nn"},
    {all, "tpmv", "utdneXi", "nn"},                     {all, "tpsv", "utdneXi", "nn"},
    {reals, "ger", "mnaxiyiEi", "mn"},
    {complexes, "geru", "mnaxiyiEi", "mn"},             {complexes, "gerc", "mnaxiyiEi", "mn"},
    {reals, "syr", "unaxiEi", "nn"},                    {complexes, "her", "unrxiEi", "nn"},
    {reals, "spr", "unaxiE", "nn"},                     {complexes, "hpr", "unrxiE", "nn"},
    {reals, "syr2", "unaxiyiEi", "nn"},                 {complexes, "her2", "unaxiyiEi", "nn"},
    {reals, "spr2", "unaxiyiE", "nn"},                  {complexes, "hpr2", "unaxiyiE", "nn"},

    {all, "gemm", "tTmnkaeifibGi", "mnk"},
    {all, "symm", "sumnaeifibGi", "mn"},                {complexes, "hemm", "sumnaeifibGi", "mn"},
    {all, "syrk", "utnkaeibGi", "nnk"},                 {complexes, "herk", "utnkreiqGi", "nnk"},
    {all, "syr2k", "utnkaeifibGi", "nnk"},              {complexes, "her2k", "utnkaeifiqGi", "nnk"},
    {all, "trmm", "sutdmnaeiFi", "mn"},                 {all, "trsm", "sutdmnaeiFi", "mn"},
};
// clang-format on

struct BlasRoutine {
  const BlasFamily *family;
  /// "dgemm"
  std::string_view name;
  int realSize;
  bool isComplex;
  bool isFortran;
  /// A last parameter says where the result goes, as in `cblas_zdotc_sub`.
  bool storesResult;

  [[nodiscard]] constexpr bool takesLayout() const { return !isFortran && family->level() > 1; }
};

constexpr bool dropPrefix(std::string_view &name, std::string_view prefix) {
  const bool found = name.starts_with(prefix);
  name.remove_prefix(found ? prefix.size() : 0);
  return found;
}

constexpr bool dropSuffix(std::string_view &name, std::string_view suffix) {
  const bool found = name.ends_with(suffix);
  name.remove_suffix(found ? suffix.size() : 0);
  return found;
}

/// By a symbol such as `cblas_dgemm` or `dgemm_`.
constexpr std::optional<BlasRoutine> findBlas(std::string_view name) {
  const bool isFortran = !dropPrefix(name, "cblas_");
  const bool storesResult = !isFortran && dropSuffix(name, "_sub");
  if (isFortran && !dropSuffix(name, "_"))
    return std::nullopt;
  for (const BlasFamily &family : blasFamilies)
    for (int type = 0; type < 4; ++type) {
      const std::string_view prefix = family.prefixes[type];
      if (!prefix.empty() && name.starts_with(prefix) &&
          name.substr(prefix.size()) == family.name &&
          (!storesResult || (family.prefixes == complexes && family.result == Result::Element)))
        return BlasRoutine{&family,   name,      type % 2 == 0 ? 4 : 8,
                           type >= 2, isFortran, storesResult};
    }
  return std::nullopt;
}

enum class Transform : std::uint8_t { Complex, FromReal, ToReal, RealToReal };

///   P            the plan
///   n r N        one length; the rank and the lengths
///   h e s d      how many transforms; the embedding, stride and distance of the array before
///   D R H        the guru's dimensions; the rank and the dimensions of its loops; W and X in 64
///   bits i j o q      the input, its imaginary parts if they are split off, and the same of the
///   output g k K f      the sign; a kind of real transform, and an array of them; the flags
struct FftwFunction {
  std::string_view name;
  std::string_view parameters;
  /// None if it takes any plan.
  std::optional<Transform> transform = {};

  [[nodiscard]] constexpr bool makesPlan() const { return name.starts_with("plan"); }
  [[nodiscard]] constexpr bool executes() const { return name.starts_with("execute"); }
};

inline constexpr FftwFunction fftwFunctions[] = {
    {"plan_dft_1d", "niogf", Transform::Complex},
    {"plan_dft_2d", "nniogf", Transform::Complex},
    {"plan_dft_3d", "nnniogf", Transform::Complex},
    {"plan_dft", "rNiogf", Transform::Complex},
    {"plan_many_dft", "rNhiesdoesdgf", Transform::Complex},
    {"plan_guru_dft", "rDRHiogf", Transform::Complex},
    {"plan_guru64_dft", "rWRXiogf", Transform::Complex},
    {"plan_guru_split_dft", "rDRHijoqf", Transform::Complex},
    {"plan_guru64_split_dft", "rWRXijoqf", Transform::Complex},
    {"execute_dft", "Pio", Transform::Complex},
    {"execute_split_dft", "Pijoq", Transform::Complex},

    {"plan_dft_r2c_1d", "niof", Transform::FromReal},
    {"plan_dft_r2c_2d", "nniof", Transform::FromReal},
    {"plan_dft_r2c_3d", "nnniof", Transform::FromReal},
    {"plan_dft_r2c", "rNiof", Transform::FromReal},
    {"plan_many_dft_r2c", "rNhiesdoesdf", Transform::FromReal},
    {"plan_guru_dft_r2c", "rDRHiof", Transform::FromReal},
    {"plan_guru64_dft_r2c", "rWRXiof", Transform::FromReal},
    {"plan_guru_split_dft_r2c", "rDRHioqf", Transform::FromReal},
    {"plan_guru64_split_dft_r2c", "rWRXioqf", Transform::FromReal},
    {"execute_dft_r2c", "Pio", Transform::FromReal},
    {"execute_split_dft_r2c", "Pioq", Transform::FromReal},

    {"plan_dft_c2r_1d", "niof", Transform::ToReal},
    {"plan_dft_c2r_2d", "nniof", Transform::ToReal},
    {"plan_dft_c2r_3d", "nnniof", Transform::ToReal},
    {"plan_dft_c2r", "rNiof", Transform::ToReal},
    {"plan_many_dft_c2r", "rNhiesdoesdf", Transform::ToReal},
    {"plan_guru_dft_c2r", "rDRHiof", Transform::ToReal},
    {"plan_guru64_dft_c2r", "rWRXiof", Transform::ToReal},
    {"plan_guru_split_dft_c2r", "rDRHijof", Transform::ToReal},
    {"plan_guru64_split_dft_c2r", "rWRXijof", Transform::ToReal},
    {"execute_dft_c2r", "Pio", Transform::ToReal},
    {"execute_split_dft_c2r", "Pijo", Transform::ToReal},

    {"plan_r2r_1d", "niokf", Transform::RealToReal},
    {"plan_r2r_2d", "nniokkf", Transform::RealToReal},
    {"plan_r2r_3d", "nnniokkkf", Transform::RealToReal},
    {"plan_r2r", "rNioKf", Transform::RealToReal},
    {"plan_many_r2r", "rNhiesdoesdKf", Transform::RealToReal},
    {"plan_guru_r2r", "rDRHioKf", Transform::RealToReal},
    {"plan_guru64_r2r", "rWRXioKf", Transform::RealToReal},
    {"execute_r2r", "Pio", Transform::RealToReal},

    {"execute", "P"},
    {"destroy_plan", "P"},
};

struct FftwRoutine {
  const FftwFunction *function;
  int realSize;
};

/// By a symbol such as `fftwf_execute`.
constexpr std::optional<FftwRoutine> findFftw(std::string_view name) {
  for (const auto &[prefix, realSize] :
       {std::pair<std::string_view, int>{"fftwf_", 4}, {"fftw_", 8}, {"fftwl_", 16}})
    for (const FftwFunction &function : fftwFunctions)
      if (name.starts_with(prefix) && name.substr(prefix.size()) == function.name)
        return FftwRoutine{&function, realSize};
  return std::nullopt;
}

} // namespace looplift::routines

#endif
