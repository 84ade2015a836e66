// What a run of terms does to a floating-point sum, in a form that can be joined in parallel.
//
//   for (i = 0; i < n; i++) sum += x[i];      // each addition rounds, so their order matters
//
// While a sum keeps its sign and exponent, its bits count ulps, and a term adds a whole number to
// them. That number depends on the sum only at a tie, and then only on whether it is odd. So for
// one sign and exponent, a run is described by its change to an even sum, its change to an odd one,
// and how far it strays. A Run says for which sums it holds, and for those it is exact.
#ifndef LOOPLIFT_DEVICE_RUNS_H
#define LOOPLIFT_DEVICE_RUNS_H

#include "looplift/device/device.h"

#include <cstring>
#include <type_traits>

namespace looplift::sums {

template <class T> using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
template <class T> using Ulps = std::make_signed_t<Bits<T>>;

template <class T> constexpr int fractionBits = sizeof(T) == 4 ? 23 : 52;
template <class T> constexpr Bits<T> fractionMask = (Bits<T>{1} << fractionBits<T>)-1;
template <class T> constexpr Bits<T> halfBinade = (fractionMask<T> / 2) + 1;
template <class T> constexpr Bits<T> signBit = Bits<T>{1} << (8 * sizeof(T) - 1);
template <class T> constexpr Bits<T> infinityBits = signBit<T> - 1 - fractionMask<T>;

template <class T> __host__ __device__ __forceinline__ Bits<T> bitsOf(T value) {
  Bits<T> bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

template <class T> __host__ __device__ __forceinline__ T fromBits(Bits<T> bits) {
  T value;
  memcpy(&value, &bits, sizeof bits);
  return value;
}

template <class T> __host__ __device__ __forceinline__ T magnitudeOf(T value) {
  if constexpr (sizeof(T) == 4)
    return __builtin_fabsf(value);
  else
    return __builtin_fabs(value);
}

template <class T> __host__ __device__ __forceinline__ bool isNaN(T value) {
  return (bitsOf(value) & ~signBit<T>) > infinityBits<T>;
}

/// The sign and the exponent.
template <class T> __host__ __device__ __forceinline__ unsigned binadeOf(T value) {
  return static_cast<unsigned>(bitsOf(value) >> fractionBits<T>);
}

/// The binade on the other side of the nearest power of two.
template <class T> __host__ __device__ __forceinline__ unsigned binadeBeside(T value) {
  constexpr Bits<T> half = halfBinade<T>;
  const Bits<T> bits = bitsOf(value);
  return binadeOf(fromBits<T>((bits & half) != 0 ? bits + half : bits - half));
}

/// C's `sum += term`, which rounds twice for a `float` sum of `double` terms.
template <class Sum, class Term> __host__ __device__ __forceinline__ Sum plus(Sum sum, Term term) {
  static_assert(sizeof(Sum) <= sizeof(Term), "convert the term first");
  return static_cast<Sum>(static_cast<Term>(sum) + term);
}

/// The term that changes no sum, not even a zero of either sign.
template <class Term> constexpr Term noTerm = static_cast<Term>(-0.0);

/// Zeros and denormals, or infinities and NaNs. Runs hold only for a zero or an infinity itself.
template <class Sum> __host__ __device__ __forceinline__ bool isExtreme(unsigned binade) {
  constexpr unsigned exponents = infinityBits<Sum> >> fractionBits<Sum>;
  return ((binade + 1) & exponents) <= 1;
}

/// The sum in the middle of a binade, and those this many ulps further from zero.
template <class Sum>
__host__ __device__ __forceinline__ Sum middleOf(unsigned binade, Bits<Sum> ulps = 0) {
  return fromBits<Sum>((static_cast<Bits<Sum>>(binade) << fractionBits<Sum>)+halfBinade<Sum> +
                       ulps);
}

template <class Integer> __host__ __device__ __forceinline__ bool isOdd(Integer value) {
  return (static_cast<unsigned>(value) & 1U) != 0;
}

/// What a run adds to the bits of a sum.
template <class Sum> struct Change {
  /// For an even sum. It wraps round.
  Bits<Sum> even = 0;
  /// What an odd sum gets besides: -1, 0 or 1. The first tie settles it, since it leaves both even.
  int odd = 0;

  [[nodiscard]] __host__ __device__ __forceinline__ Bits<Sum> of(bool sumIsOdd) const {
    return even + static_cast<Bits<Sum>>(sumIsOdd ? odd : 0);
  }
  [[nodiscard]] __host__ __device__ __forceinline__ Sum after(Sum sum) const {
    return fromBits<Sum>(bitsOf(sum) + of(isOdd(bitsOf(sum))));
  }
  [[nodiscard]] __host__ __device__ __forceinline__ Change then(const Change &next) const {
    return {even + next.of(isOdd(even)), odd != 0 ? odd : (isOdd(even) ? -next.odd : next.odd)};
  }
};

template <class Sum> struct alignas(sizeof(Sum) == 8 ? 16 : 4) Run {
  /// A run that goes this high holds for no sum.
  static constexpr Ulps<Sum> beyond = 2 * halfBinade<Sum>;

  Bits<Sum> even = 0;
  /// No partial sum lies further from the first, in ulps away from zero.
  Ulps<Sum> lowest = 0;
  Ulps<Sum> highest = 0;
  int odd = 0;
  unsigned binade = 0;

  [[nodiscard]] __host__ __device__ __forceinline__ Change<Sum> change() const {
    return {even, odd};
  }

  [[nodiscard]] __host__ __device__ __forceinline__ bool holdsFor(Sum sum) const {
    const auto fraction = static_cast<Ulps<Sum>>(bitsOf(sum) & fractionMask<Sum>);
    const auto outside =
        static_cast<unsigned>(((fraction + lowest) | (fraction + highest)) >> fractionBits<Sum>);
    return (outside | (binadeOf(sum) ^ binade)) == 0;
  }

  [[nodiscard]] __host__ __device__ __forceinline__ Run then(const Run &next) const {
    const Change<Sum> both = change().then(next.change());
    const auto offset = static_cast<Ulps<Sum>>(even);
    const Run run{both.even, least(lowest, offset + least(odd, 0) + next.lowest),
                  greatest(highest, offset + greatest(odd, 0) + next.highest), both.odd, binade};
    // All that hold for no sum are alike, so that joins never overflow.
    return binade == next.binade && run.highest - run.lowest < beyond
               ? run
               : Run{0, 0, beyond, 0, binade};
  }
};

/// A run whose straying is known only from the sizes of its terms. Tallies are cheaper to join than
/// runs, and as tight where the terms have the sum's sign.
template <class Sum> struct Tally {
  Change<Sum> change;
  /// What the terms' magnitudes would add, or Run::beyond if the change is not to be trusted.
  Bits<Sum> reach;
  /// Whether a term has the other sign than the sum.
  bool shrinks;

  /// Describes `term(0)` to `term(Count - 1)` for the sums of a binade.
  template <int Count, class Terms>
  __host__ __device__ __forceinline__ static Tally of(Terms term, unsigned binade) {
    using Term = decltype(term(0));
    constexpr Tally none{{}, Run<Sum>::beyond, false};
    if (isExtreme<Sum>(binade)) {
      const Bits<Sum> sum = static_cast<Bits<Sum>>(binade) << fractionBits<Sum>;
      bool stays = true;
      LOOPLIFT_ROLLED
      for (int at = 0; at < Count; ++at)
        stays &= bitsOf(plus(fromBits<Sum>(sum), term(at))) == sum;
      return {{}, stays ? 0 : none.reach, false};
    }

    // Two positive sums from the middle of the binade show the changes, and a third the reach.
    const Bits<Sum> middle = bitsOf(middleOf<Sum>(binade)) & ~signBit<Sum>;
    const Bits<Term> flip = middle != bitsOf(middleOf<Sum>(binade)) ? signBit<Term> : 0;
    Term fromEven = fromBits<Sum>(middle);
    Term fromOdd = fromBits<Sum>(middle + 1);
    Term outward = fromEven;
    // Adding this rounds a `double` in the binade to a `float`, faster than two conversions would.
    const Term shift = fromEven * Term{1U << (fractionBits<Term> - fractionBits<Sum>)};
    const auto rounded = [&](Term sum) {
      return sizeof(Sum) < sizeof(Term) ? (sum + shift) - shift : sum;
    };
    bool shrinks = false;
    LOOPLIFT_UNROLL
    for (int at = 0; at < Count; ++at) {
      const Term value = fromBits<Term>(bitsOf(term(at)) ^ flip);
      fromEven = rounded(fromEven + value);
      fromOdd = rounded(fromOdd + value);
      outward = rounded(outward + magnitudeOf(value));
      shrinks |= value < 0;
    }
    const auto ulpsTo = [&](Term sum) { return bitsOf(static_cast<Sum>(sum)) - middle; };
    const Bits<Sum> reach = ulpsTo(outward);
    if (reach >= halfBinade<Sum> - Count - 2)
      return none;
    const Bits<Sum> even = ulpsTo(fromEven);
    return {{even, static_cast<int>(ulpsTo(fromOdd) - even - 1)}, reach, shrinks};
  }

  /// `count` is the number of terms, of which each tally that went into this one had four or more.
  [[nodiscard]] __host__ __device__ __forceinline__ Run<Sum> run(unsigned binade, int count) const {
    constexpr Ulps<Sum> beyond = Run<Sum>::beyond;
    if (reach >= beyond)
      return {0, 0, beyond, 0, binade};
    if (isExtreme<Sum>(binade))
      return {0, 0, beyond - 1, 0, binade};
    const auto net = static_cast<Ulps<Sum>>(change.even);
    if (!shrinks)
      return {change.even, 0, net + greatest(change.odd, 0), change.odd, binade};
    // Any tie may round the other way. Just below a power of two the ulp is smaller, so a sum that
    // shrinks must not even reach one.
    const auto gross = static_cast<Ulps<Sum>>(reach) + (2 * (count + 4));
    return {change.even, -((gross - net) / 2), (gross + net) / 2, change.odd, binade};
  }
};

} // namespace looplift::sums

#endif
