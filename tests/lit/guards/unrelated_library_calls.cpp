// The library calls that a time loop commonly holds must not move the fields.
// RUN: %looplift report --dump=guards %s | FileCheck %s --implicit-check-not=copy: --implicit-check-not=UNSEEN
#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

struct Field {
  std::vector<double> values;
  std::vector<int> material;
  std::string name;
};

struct Event {
  int step;
  std::string what;
};

struct Source {
  virtual ~Source() = default;
  virtual double at(int step) const { return std::sin(step); }
};

int main(int argc, char **argv) {
  const int n = 100;
  Field now{std::vector<double>(n), std::vector<int>(n), "now"}, next = now;
  std::vector<double> history;
  std::vector<Field *> order;
  std::vector<Event> events;
  std::map<std::string, double> timers;
  std::mt19937 engine(1);
  std::normal_distribution<double> noise;
  auto source = std::make_shared<Source>();
  std::function<double(double)> ramp = [](double t) { return t / 2; };
  for (int step = 0; step < argc; step++) {
    // CHECK: :[[#@LINE+1]]: WAIT
    const auto start = std::chrono::steady_clock::now();
    for (int i = 1; i < n; i++)
      next.values[i] = now.values[i - 1] * now.material[i];
    std::swap(now, next);
    now.values.swap(next.values);
    // CHECK: :[[#@LINE+1]]: CONTENTS(WRITE) history
    history.push_back(std::max(now.values[3], noise(engine)) + source->at(step) + ramp(step));
    order.push_back(&now);
    double low = 0, high = std::max({ramp(step), ramp(1), 1.0});
    std::tie(low, high) = std::make_pair(high, low);
    const std::vector<double> limits{low, high};
    events.push_back({step, "saved"});
    std::shared_ptr<Source> shared = source;
    std::unique_ptr<double[]> scratch(new double[n]);
    std::vector<double> work(n, 0.0);
    timers["step"] += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    for (const auto &[name, seconds] : timers)
      std::cout << name << ": " << std::setw(8) << std::fixed << seconds << std::endl;
    std::ostringstream name;
    name << argv[0] << std::setfill('0') << step << ".bin";
    std::ofstream file(name.str() + std::to_string(step), std::ios::binary);
    if (!file)
      throw std::runtime_error("cannot open " + name.str());
    // CHECK: :[[#@LINE+1]]: FROM({{.*}}, READ, 1) reinterpret_cast
    file.write(reinterpret_cast<const char *>(&now.values[10]), 5 * sizeof(double));
    // CHECK: :[[#@LINE+1]]: UNTIL({{.*}}) history.end()
    file << *std::lower_bound(history.begin(), history.end(), 0.0);
    file.close();
  }
}
