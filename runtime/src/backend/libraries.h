// The device's BLAS and Fourier transforms: cuBLAS and cuFFT, or on the emulator the host's BLAS
// and FFTW. Matrices are by columns and transforms are dense, so that both back ends get the same
// work. Everything needs the runtime's lock, and a started device.
#ifndef LOOPLIFT_BACKEND_LIBRARIES_H
#define LOOPLIFT_BACKEND_LIBRARIES_H

#include "backend/regrouping.h"
#include "looplift/launch/routines.h"

#include <compare>
#include <span>
#include <string>

namespace looplift::backend {

enum class Library : std::uint8_t { Blas, Fourier };

/// Empty if the library is ready, else why it is not.
std::string load(Library library);
/// Floating-point operations a second, at best.
double peakRate(int realSize);

struct BlasArgument {
  enum Kind : std::uint8_t { Transposition, Triangle, Diagonal, Side, Integer, Pointer };

  Kind kind;
  /// The first four kinds are Fortran's capitals. Scalars lie on the host, and arrays on the
  /// device.
  std::int64_t value;
};

constexpr std::size_t mostBlasArguments = 13;

/// The arguments are valid, and in Fortran's order. Waits if there is a result. An index is an
/// `int`.
void runBlas(const routines::BlasRoutine &routine, std::span<const BlasArgument> arguments,
             void *result);

/// Transforms that follow each other with no gaps. A spectrum of reals is half as long, plus one.
struct FourierShape {
  routines::Transform transform;
  int realSize;
  int rank;
  std::array<int, 3> lengths;
  int count;

  auto operator<=>(const FourierShape &) const = default;
};

struct FourierPlan {
  std::size_t workBytes;
  /// Whether it had to be made just now.
  bool isNew;
};

/// Empty if the library cannot do such transforms.
std::optional<FourierPlan> planFourier(const FourierShape &shape);
/// After planFourier(). Only complex transforms may be in place. One to reals destroys its input.
void runFourier(const FourierShape &shape, int sign, char *input, char *output, char *work);
void regroup(const Regrouping &job);

} // namespace looplift::backend

#endif
