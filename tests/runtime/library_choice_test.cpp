// When calls to BLAS and FFTW move, and when they return.
#include "cost/library_choice.h"

#include <gtest/gtest.h>

namespace looplift {
namespace {

/// An update of one vector by another, which could never pay for their copies.
constexpr Work axpy{.operations = 8e6, .threads = 4e6, .bytes = 64e6};
constexpr Work briefCall{.operations = 3};

struct Tally {
  int onDevice = 0;
  int spells = 0;
};

/// `copied`: what the host's code between two calls moves, while they run on the device.
Tally repeat(LibraryChoice &choice, int calls, const Work &work, double copied = 0) {
  Tally tally;
  for (int call = 0; call < calls; ++call) {
    const bool wasInSpell = choice.isInSpell();
    if (wasInSpell)
      choice.noteTraffic(copied, work.bytes);
    if (choice.weighCall(work) == Side::Device) {
      choice.noteLaunched();
      ++tally.onDevice;
    }
    tally.spells += !wasInSpell && choice.isInSpell() ? 1 : 0;
  }
  return tally;
}

TEST(LibraryChoice, AShortRunStaysOnTheHost) {
  LibraryChoice choice;
  EXPECT_EQ(repeat(choice, 100, axpy).onDevice, 0);
  EXPECT_FALSE(choice.wantsDevice());
}

TEST(LibraryChoice, CallsWhoseArraysStayMoveForGood) {
  LibraryChoice choice;
  const Tally tally = repeat(choice, 10000, axpy);
  EXPECT_GT(tally.onDevice, 9500);
  EXPECT_EQ(tally.spells, 1);
}

TEST(LibraryChoice, ALongLoopIsForeseen) {
  LibraryChoice choice;
  int onDevice = 0;
  for (int trip = 0; trip < 1000; ++trip) {
    choice.foresight.report(0, 1, looplift_counter, trip);
    choice.foresight.report(0, 1, looplift_upper, 1000);
    onDevice += repeat(choice, 1, axpy).onDevice;
  }
  EXPECT_GT(onDevice, 990);
}

TEST(LibraryChoice, CopiesEndASpellForLongerEachTime) {
  LibraryChoice choice;
  constexpr int calls = 100000;
  const Tally tally = repeat(choice, calls, axpy, 2 * axpy.bytes);
  EXPECT_GT(tally.spells, 1);
  EXPECT_LT(tally.onDevice * estimate::roundTrip(axpy.bytes),
            0.02 * calls * estimate::onHost(axpy));
}

TEST(LibraryChoice, BriefCallsEndASpell) {
  LibraryChoice choice;
  repeat(choice, 1000, axpy);
  EXPECT_EQ(repeat(choice, 10000000, briefCall).onDevice, 0);
  EXPECT_FALSE(choice.isInSpell());
}

TEST(LibraryChoice, GuardsEndASpellOnceItsCallsHaveCeased) {
  LibraryChoice choice;
  constexpr unsigned million = 1000000;
  repeat(choice, 1000, axpy);
  for (int step = 0; step < 100; ++step) {
    EXPECT_FALSE(choice.noteGuards(million));
    EXPECT_EQ(repeat(choice, 1, axpy).onDevice, 1);
  }
  EXPECT_TRUE(choice.noteGuards(100 * million));
  EXPECT_FALSE(choice.isInSpell());
}

TEST(LibraryChoice, NestsGoByCountOnlyWhileCallsGoOn) {
  LibraryChoice choice;
  EXPECT_EQ(choice.weighNest(axpy), std::nullopt);
  repeat(choice, 1000, axpy);
  EXPECT_EQ(choice.weighNest(axpy), Side::Device);
  EXPECT_EQ(choice.weighNest({.operations = 1e8, .threads = 1, .bytes = 8}), Side::Host);
  for (int nest = 0; nest < 1000; ++nest)
    choice.weighNest(axpy);
  EXPECT_FALSE(choice.isInSpell());
  EXPECT_EQ(choice.weighCall(axpy), Side::Device);
}

} // namespace
} // namespace looplift
