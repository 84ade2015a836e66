// Sums into members, complex values and fixed cells run on the device, with the source's bits.
// RUN: %looplift report %s --dump=plan | FileCheck %s
// RUN: %looplift report %s --dump=plan | FileCheck %s --check-prefix=HOST
// RUN: %looplift report %s --dump=plan --fp=exact | FileCheck %s
// RUN: env LOOPLIFT_EAGER=1 %same_output %t g++ -O1 %s
// RUN: FileCheck %s --check-prefix=DECLINED < %t.json
// DECLINED-NOT: "host_reason"
// DECLINED: "host_reason": "carried-scalar"
// DECLINED-COUNT-3: "host_reason": "overlap"
// DECLINED-NOT: "host_reason"
#include <complex>
#include <cstdio>

constexpr int n = 3000;
struct Vec {
  double x, y, z;
};
static Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
struct Totals {
  float mass;
  double moments[2];
  std::complex<double> phase;
};

static double r[n][3];
static Vec v[n];
static std::complex<double> z[n + 1];
static std::complex<float> w[n];

static void members(Totals &totals) {
  // CHECK: line [[#@LINE+1]]: threads over i; sum into 'mass'; sum into 'moments'; sum into 'phase'
  for (int i = 0; i < n; i++) {
    totals.mass += r[i][0];
    totals.moments[1] -= r[i][1];
    totals.phase = totals.phase + z[i] - z[i + 1] * z[i];
  }
  std::printf("%a %a %a %a\n", totals.mass, totals.moments[1], totals.phase.real(), totals.phase.imag());
}

static void objects(std::complex<float> *modes) {
  Vec centre{0.1, 0, 0};
  // CHECK: line [[#@LINE+1]]: threads over i; sum into 'x'; sum into 'y'; sum into 'z'
  for (int i = 0; i < n; i++) centre = centre + v[i];
  std::printf("%a %a %a\n", centre.x, centre.y, centre.z);
  // CHECK: line [[#@LINE+1]]: threads over i; sum into 'modes'
  for (int i = 1; i < n; i++)
    for (int m = 0; m < 2; m++) modes[m] += w[i] * w[i - m];
  std::printf("%a %a %a\n", modes[0].real(), modes[0].imag(), modes[1].imag());
}

static void tensor(double (*virial)[3]) {
  // CHECK: line [[#@LINE+1]]: threads over i; sum into 'virial'{{$}}
  for (int i = 0; i < n; i++)
    for (int a = 0; a < 3; a++)
      for (int b = 0; b < 3; b++) virial[a][b] += r[i][a] * r[i][b];
  std::printf("%a %a %a\n", virial[0][0], virial[1][2], virial[2][2]);
  // Several iterations of the short loops meet in one cell.
  // CHECK: line [[#@LINE+1]]: threads over i; sum into 'virial'{{$}}
  for (int i = 0; i < n; i++)
    for (int a = 0; a < 2; a++)
      for (int b = 0; b < 2; b++) virial[0][a + b] += r[i][a] * r[i][b + 1];
  std::printf("%a %a\n", virial[0][0], virial[0][1]);
}

// Each of these reads a sum while it runs.
static void nearMisses(Vec &sum, std::complex<double> &total) {
  // HOST: host line [[#@LINE+1]] [carried-scalar]
  for (int i = 0; i < n; i++) sum = sum + Vec{v[i].x, 1e-3 * sum.x, v[i].z};
  std::printf("%a %a\n", sum.x, sum.y);
  // `total` turns out to be one of the terms.
  // CHECK: line [[#@LINE+1]]: threads over i; sum into 'total'
  for (int i = 0; i < n; i++) total += z[i];
  std::printf("%a %a\n", total.real(), total.imag());
}

// Cells that look different turn out to be one.
static void oneCell(double *cells, double **rows, int k) {
  for (int i = 0; i < n; i++)
    for (int m = 2; m < 4; m++) cells[m * k] += r[i][m - 2];
  for (int i = 0; i < n; i++)
    for (int m = 0; m < 2; m++) rows[m][0] += r[i][m];
  std::printf("%a %a\n", cells[0], cells[1]);
}

static void product() {
  double all = 1;
  // HOST: host line [[#@LINE+1]] [exact-arithmetic]: the product 'all' must keep its order
  for (int i = 0; i < n; i++) all *= 1 + 1e-3 * r[i][0];
  std::printf("%a\n", all);
  // CHECK: line [[#@LINE+1]]: threads over i{{$}}
  for (int i = 0; i < n - 40; i++) {
    double own = 1;
    for (int j = i; j < i + 40; j++) own *= r[j][1];
    v[i].x = own;
  }
  std::printf("%a\n", v[n / 2].x);
}

static void unread() {
  double sum = 0;
  std::complex<double> phase;
  // CHECK: line [[#@LINE+1]]: threads over i{{$}}
  for (int i = 0; i < n; i++) {
    sum += v[i].y *= 1.1;
    phase += z[i];
  }
  std::printf("%a\n", v[7].y);
}

int main() {
  for (int i = 0; i < n; i++) {
    for (int a = 0; a < 3; a++) r[i][a] = (i * (7919 + a) % 1009 - 400) / 97.0;
    v[i] = {r[i][0], r[i][1], r[i][2]};
    w[i] = z[i] = {r[i][2], r[i][0] / 3};
  }
  Totals totals{};
  members(totals);
  std::complex<float> modes[2];
  objects(modes);
  double virial[3][3] = {};
  tensor(virial);
  Vec sum{};
  nearMisses(sum, z[n / 2]);
  double cells[4] = {};
  double *rows[] = {cells + 1, cells + 1};
  oneCell(cells, rows, static_cast<int>(cells[2]));
  product();
  unread();
}
