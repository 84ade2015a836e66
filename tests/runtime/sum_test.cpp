// Ordered sums against a plain loop, bit for bit, on seeded data of each awkward kind.
#include "fixture.h"
#include "looplift/device/runs.h"
#include "memory/heap.h"
#include "sum_sites.h"

#include <cmath>
#include <functional>
#include <limits>
#include <random>

namespace sites {
namespace {

using looplift::sums::bitsOf;
using looplift::sums::fromBits;

class Dice {
public:
  explicit Dice(unsigned seed) : engine(seed) {}
  int below(int limit) { return static_cast<int>(engine() % limit); }
  double unit() { return std::ldexp(static_cast<double>(engine() >> 11U), -53); }
  double sign() { return below(2) == 0 ? 1 : -1; }

private:
  std::mt19937_64 engine;
};

template <class S, class T> struct Types {
  using Sum = S;
  using Term = T;
};

template <class Sum, class Term> Sum plainSum(Sum sum, const std::vector<Term> &terms) {
  for (const Term term : terms)
    sum += term;
  return sum;
}

template <class T> testing::AssertionResult haveSameBits(T found, T expected) {
  if (bitsOf(found) == bitsOf(expected) || (std::isnan(found) && std::isnan(expected)))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "bits " << bitsOf(found) << " for " << bitsOf(expected);
}

struct Data {
  const char *name;
  double start;
  std::function<double(int)> term;
};

template <class Sum> std::vector<Data> awkwardData(Dice &dice, int count) {
  using Limits = std::numeric_limits<Sum>;
  constexpr double ulp = Limits::epsilon();
  constexpr double infinity = Limits::infinity();
  const int spot = dice.below(count + 1);
  const int later = spot + dice.below(count - spot + 1);
  return {
      {"one sign", 0, [&](int) { return dice.unit(); }},
      {"negative", -0.0, [&](int) { return -dice.unit(); }},
      {"constant", 0, [](int) { return 0.1; }},
      {"mean zero", 0, [&](int) { return dice.unit() - 0.5; }},
      {"down through zero", count * 0.3, [&](int) { return -dice.unit(); }},
      {"ties", 1.25, [&](int) { return ulp * dice.below(8) / 2; }},
      {"ties of both signs", -1.25, [&](int) { return ulp * (dice.below(9) - 4) / 2; }},
      {"near ties", 1.25,
       [&](int) { return ulp * (dice.below(4) + 0.5 + (dice.sign() * 0x1p-40)); }},
      {"about a power of two", 1, [&](int) { return ulp * (dice.below(9) - 4) / 8; }},
      {"up to a power of two", 1 - (spot * ulp / 2), [&](int) { return ulp * 0.45; }},
      {"stuck", 1, [&](int) { return ulp * dice.unit() / 2; }},
      {"growing", 0, [=](int at) { return std::exp2((60.0 * at / count) - 30); }},
      {"any size", 0,
       [&](int) { return dice.sign() * std::ldexp(dice.unit(), dice.below(80) - 40); }},
      {"cancelling", 0,
       [&, spot, later](int at) { return at == spot    ? 1e20
                                         : at == later ? -1e20
                                                       : dice.unit(); }},
      {"sparse", 0, [&](int) { return dice.below(3000) == 0 ? dice.unit() : dice.sign() * 0.0; }},
      {"negative zeros", -0.0, [](int) { return -0.0; }},
      {"one positive zero", -0.0, [=](int at) { return at == spot ? 0.0 : -0.0; }},
      {"denormals", 0, [&](int) { return double{Limits::denorm_min()} * (dice.below(9) - 3); }},
      {"one denormal", 0, [=](int at) { return at == spot ? double{Limits::denorm_min()} : 0; }},
      {"out of the denormals", 0,
       [&, count](int) { return Limits::min() * dice.unit() * 9 / count; }},
      {"overflow", 0, [&, count](int) { return Limits::max() / (count + 1.0) * dice.unit() * 3; }},
      {"overflow and back", 0, [](int at) { return Limits::max() * (at % 4 < 2 ? 0.6 : -0.6); }},
      {"infinity", 0, [&, spot](int at) { return at == spot ? -infinity : dice.unit(); }},
      {"both infinities", 0,
       [&, spot, later](int at) {
         return at == spot ? infinity : at == later ? -infinity : dice.unit();
       }},
      {"NaN", 0, [&, spot](int at) { return at == spot ? fromBits<double>(~0UL) : dice.unit(); }},
  };
}

template <class Term> std::vector<Term> termsOf(const Data &data, int count) {
  std::vector<Term> terms(count);
  for (int at = 0; at < count; ++at)
    terms[at] = static_cast<Term>(data.term(at));
  return terms;
}

template <class> class OrderedSum : public RuntimeTest {
protected:
  OrderedSum() { settings.eager = true; }
};
using AllTypes = testing::Types<Types<double, double>, Types<float, float>, Types<float, double>>;
TYPED_TEST_SUITE(OrderedSum, AllTypes);

TYPED_TEST(OrderedSum, ARunIsExactWhereItSaysItHolds) {
  using Sum = TypeParam::Sum;
  using Term = TypeParam::Term;
  using Tally = looplift::sums::Tally<Sum>;
  constexpr int leaf = 4;
  int held = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    Dice dice(seed);
    const int count = leaf * (1 + dice.below(6));
    for (const Data &data : awkwardData<Sum>(dice, count)) {
      const std::vector<Term> terms = termsOf<Term>(data, count);
      const Sum start = fromBits<Sum>(bitsOf(static_cast<Sum>(data.start)) + dice.below(7) - 3);
      const unsigned binade = looplift::sums::binadeOf(start);
      looplift::sums::Run<Sum> run{.binade = binade};
      for (int first = 0; first < count; first += leaf)
        run = run.then(Tally::template of<leaf>([&](int at) { return terms[first + at]; }, binade)
                           .run(binade, leaf));
      if (!run.holdsFor(start))
        continue;
      ++held;
      ASSERT_TRUE(haveSameBits(run.change().after(start), plainSum(start, terms)))
          << data.name << ", seed " << seed;
    }
  }
  EXPECT_GT(held, 1000);
}

TYPED_TEST(OrderedSum, HasTheBitsOfAPlainLoop) {
  using Sum = TypeParam::Sum;
  using Term = TypeParam::Term;
  unsigned seed = testing::UnitTest::GetInstance()->random_seed() * GTEST_FLAG_GET(shuffle);
  for (const auto [way, eachThread] :
       {std::pair{Adding::Stored, 70}, {Adding::Tiled, 110}, {Adding::ShortTiled, 30}}) {
    Dice dice(++seed);
    const int count = (eachThread * tileThreads()) + dice.below(100);
    for (const Data &data : awkwardData<Sum>(dice, count)) {
      const std::vector<Term> terms = termsOf<Term>(data, count);
      const auto start = static_cast<Sum>(data.start);
      EXPECT_TRUE(haveSameBits(addUp(this->site, way, start, terms), plainSum(start, terms)))
          << data.name << ", seed " << seed;
    }
  }
}

TYPED_TEST(OrderedSum, TakesAnyCount) {
  using Sum = TypeParam::Sum;
  using Term = TypeParam::Term;
  Dice dice(1);
  const int tile = 4 * tileThreads();
  for (const int count :
       {0, 1, 5, tile - 1, tile, tile + 1, (tile * ((3 * tileThreads()) + 2)) + 3})
    for (const Adding way : {Adding::Stored, Adding::ShortTiled}) {
      const auto terms = termsOf<Term>({"", 0, [&](int) { return dice.unit(); }}, count);
      EXPECT_TRUE(
          haveSameBits(addUp(this->site, way, Sum{-0.0}, terms), plainSum(Sum{-0.0}, terms)))
          << count;
    }
}

template <class Sum, class Term>
Guessed<Sum> addBox(Site &site, Sum start, const std::vector<Term> &terms, int width) {
  constexpr int axes = sizeof(Term) == 4 ? 2 : 3;
  const Guessed<Sum> found = addGuessing<Sum, Term, axes>(site, start, terms, width, 7);
  EXPECT_TRUE(haveSameBits(found.total, plainSum(start, terms)));
  return found;
}

TYPED_TEST(OrderedSum, GuessesItsBinadesFromEarlierLaunches) {
  using Sum = TypeParam::Sum;
  using Term = TypeParam::Term;
  Dice dice(1);
  const int width = tileThreads() + 5;
  const int count = width * 7 * (tileThreads() * 8 + 3);
  const auto terms = termsOf<Term>({"", 0, [&](int) { return -dice.unit(); }}, count);
  for (int launch = 0; launch < 2; ++launch)
    EXPECT_GE(addBox(this->site, Sum{0}, terms, width).stored, count);
  const Guessed<Sum> guessed = addBox(this->site, Sum{-0.01}, terms, width);
  EXPECT_LT(guessed.stored, count);
  EXPECT_EQ(guessed.runs, 1);
  EXPECT_EQ(addBox(this->site, Sum(-0.3 * count), terms, width).runs, 2);
}

TYPED_TEST(OrderedSum, FollowsAResidualThatFallsByAFactor) {
  using Sum = TypeParam::Sum;
  using Term = TypeParam::Term;
  Dice dice(1);
  const int width = tileThreads() + 5;
  const int count = width * 7 * (tileThreads() * 8 + 3);
  auto terms = termsOf<Term>({"", 0, [&](int) { return dice.unit(); }}, count);
  Guessed<Sum> guessed{};
  for (int launch = 0; launch < 4; ++launch) {
    looplift_overwrite(terms.data(), terms.size() * sizeof(Term));
    for (Term &term : terms)
      term *= Term{0.6F};
    guessed = addBox(this->site, Sum{0}, terms, width);
  }
  EXPECT_LT(guessed.stored, count);
  EXPECT_EQ(guessed.runs, 1);
}

TYPED_TEST(OrderedSum, KeepsItsBitsOverManyWindows) {
  using Sum = TypeParam::Sum;
  using Term = TypeParam::Term;
  Dice dice(testing::UnitTest::GetInstance()->random_seed() * GTEST_FLAG_GET(shuffle));
  const int window = 4 * tileThreads() * tileThreads();
  const int count = (3 * window) + dice.below(window);
  for (const Data &data : awkwardData<Sum>(dice, count)) {
    const std::vector<Term> terms = termsOf<Term>(data, count);
    const auto start = static_cast<Sum>(data.start);
    EXPECT_TRUE(
        haveSameBits(addUp(this->site, Adding::ShortTiled, start, terms), plainSum(start, terms)))
        << data.name;
  }
}

TYPED_TEST(OrderedSum, KeepsItsBitsWhateverItHasGuessed) {
  using Sum = TypeParam::Sum;
  using Term = TypeParam::Term;
  Dice dice(testing::UnitTest::GetInstance()->random_seed() * GTEST_FLAG_GET(shuffle));
  const int width = tileThreads() + 5;
  const int count = width * 7 * (tileThreads() / 8);
  const std::vector<Term> zeros(count);
  for (const Data &data : awkwardData<Sum>(dice, count)) {
    SCOPED_TRACE(data.name);
    Site fresh{Site::Single, &this->nest, 1};
    const auto start = static_cast<Sum>(data.start != 0 ? data.start : 2.5 * count);
    for (int launch = 0; launch < 2; ++launch)
      addBox(fresh, start, zeros, width);
    addBox(fresh, start, termsOf<Term>(data, count), width);
  }
}

class OrderedSums : public RuntimeTest {
protected:
  OrderedSums() { settings.eager = true; }
  Dice dice{1};
};

TEST_F(OrderedSums, ShareAKernelAndFollowItsLoops) {
  constexpr int side = 36;
  const auto a =
      termsOf<double>({"", 0, [&](int) { return dice.unit() - 0.4; }}, side * side * side);
  Moments expected{};
  for (int i = 1; i < side - 1; ++i)
    for (int j = side - 2; j > 0; --j)
      for (int k = 1; k < side - 1; ++k) {
        const double value = a[(((i * side) + j) * side) + k];
        if (value > 0)
          expected.positive += value;
        expected.squares += value * value;
      }
  const auto runsOf = [&](Adding way) {
    const Moments found = moments(site, way, a, side);
    EXPECT_TRUE(haveSameBits(found.positive, expected.positive));
    EXPECT_TRUE(haveSameBits(found.squares, expected.squares));
    return found.runs;
  };
  for (const bool eager : {false, true}) {
    settings.eager = eager;
    EXPECT_EQ(runsOf(Adding::Stored), 1);
    EXPECT_EQ(runsOf(Adding::Tiled), 1);
  }
  looplift_end_scope();
  looplift::instance<looplift::Heap>().trim();
  looplift_begin_scope();
  for (const bool eager : {false, true}) {
    settings.eager = eager;
    settings.memoryLimit = 4 * a.size() * sizeof(double);
    EXPECT_GT(runsOf(Adding::Stored), 1) << "with no room for all the terms, it takes slabs";
  }
}

TEST_F(OrderedSums, LeaveTheirTermsOnTheDeviceUnlessTheHostIsQuicker) {
  const int count = 1500 * tileThreads();
  const auto steady = termsOf<double>({"", 0, [&](int) { return dice.unit(); }}, count);
  const Traffic traffic;
  EXPECT_TRUE(haveSameBits(addUp(site, Adding::Tiled, 0.0, steady), plainSum(0.0, steady)));
  EXPECT_LT(traffic.down(), 100);

  // The first part crosses zero at each term. The rest is steady, so it has no stored terms.
  const auto swinging = termsOf<double>(
      {"", 0,
       [&](int at) { return at > count * 0.8 ? dice.unit() : std::sin(at + 1) - std::sin(at); }},
      count);
  EXPECT_TRUE(haveSameBits(addUp(site, Adding::Tiled, 0.0, swinging), plainSum(0.0, swinging)));
  EXPECT_GT(traffic.down(), count);
}

} // namespace
} // namespace sites
