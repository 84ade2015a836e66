// The tables of exp.h.
#pragma once

#include "looplift/device/glibc/bits.h"

namespace looplift::glibc::detail {

/// The number `nearest * (1 + error)`.
struct alignas(16) Power {
  double nearest;
  double error;
};

/// 2^(i/128)
LOOPLIFT_ARITHMETIC Power powerOfTwo(unsigned i) {
  // clang-format off
  static const Power table[128] = {
      {0x1p0, 0}, {0x1.0163da9fb3335p0, 0x1.b3b4f1a88bf6ep-54},
      {0x1.02c9a3e778061p0, -0x1.160139cd8dc5dp-56}, {0x1.04315e86e7f85p0, -0x1.05e7a108766d1p-54},
      {0x1.059b0d3158574p0, 0x1.cd2523567f613p-55}, {0x1.0706b29ddf6dep0, -0x1.bce8023f98efap-55},
      {0x1.0874518759bc8p0, 0x1.0f74e61e6c861p-57}, {0x1.09e3ecac6f383p0, 0x1.0a3e45b33d399p-54},
      {0x1.0b5586cf9890fp0, 0x1.79aa65d837b6dp-54}, {0x1.0cc922b7247f7p0, 0x1.eb51a92fdeffcp-55},
      {0x1.0e3ec32d3d1a2p0, 0x1.ebe3d702f9cd1p-60}, {0x1.0fb66affed31bp0, -0x1.a033489906e0bp-57},
      {0x1.11301d0125b51p0, -0x1.556522a2fbd0ep-54}, {0x1.12abdc06c31ccp0, -0x1.080ef8c4eea55p-58},
      {0x1.1429aaea92dep0, -0x1.1c923b9d5f416p-54}, {0x1.15a98c8a58e51p0, 0x1.0d3e3e95c55afp-55},
      {0x1.172b83c7d517bp0, -0x1.01b15eaa59348p-55}, {0x1.18af9388c8deap0, -0x1.f1ff055de323dp-55},
      {0x1.1a35beb6fcb75p0, 0x1.b898c3f1353bfp-55}, {0x1.1bbe084045cd4p0, -0x1.6d99c7611eb26p-54},
      {0x1.1d4873168b9aap0, 0x1.aecf73e3a2f6p-54}, {0x1.1ed5022fcd91dp0, -0x1.fe782cb86389dp-55},
      {0x1.2063b88628cd6p0, 0x1.a6f4144a6c38dp-55}, {0x1.21f49917ddc96p0, 0x1.07a05b0e4047dp-55},
      {0x1.2387a6e756238p0, 0x1.68efde3a8a894p-54}, {0x1.251ce4fb2a63fp0, 0x1.75e18f274487dp-55},
      {0x1.26b4565e27cddp0, 0x1.0472b981fe7f2p-55}, {0x1.284dfe1f56381p0, -0x1.6b87b3f71085ep-54},
      {0x1.29e9df51fdee1p0, 0x1.2f7e16d09ab31p-55}, {0x1.2b87fd0dad99p0, -0x1.d219b1a6fbffap-60},
      {0x1.2d285a6e4030bp0, 0x1.b3782720c0ab4p-55}, {0x1.2ecafa93e2f56p0, 0x1.e149289cecb8fp-57},
      {0x1.306fe0a31b715p0, 0x1.34d754db0abb6p-55}, {0x1.32170fc4cd831p0, 0x1.64201e2ac744cp-55},
      {0x1.33c08b26416ffp0, 0x1.fdd395dd3f84ap-55}, {0x1.356c55f929ff1p0, -0x1.6a3803b8e5b04p-55},
      {0x1.371a7373aa9cbp0, -0x1.24aedcc4b5068p-54}, {0x1.38cae6d05d866p0, -0x1.907f81b512d8ep-54},
      {0x1.3a7db34e59ff7p0, -0x1.1d1e83e9436d2p-56}, {0x1.3c32dc313a8e5p0, -0x1.91919b3ce1b15p-54},
      {0x1.3dea64c123422p0, 0x1.59f48a72a4c6dp-55}, {0x1.3fa4504ac801cp0, -0x1.312607a28698ap-54},
      {0x1.4160a21f72e2ap0, -0x1.8a78f4817895bp-58}, {0x1.431f5d950a897p0, -0x1.c2c9b67499a1bp-56},
      {0x1.44e086061892dp0, 0x1.363ed60c2ac11p-59}, {0x1.46a41ed1d0057p0, 0x1.666093b0664efp-54},
      {0x1.486a2b5c13cdp0, 0x1.ecce1daa10379p-57}, {0x1.4a32af0d7d3dep0, 0x1.3ff8e3f0f123p-54},
      {0x1.4bfdad5362a27p0, 0x1.690cebb7aafbp-56}, {0x1.4dcb299fddd0dp0, 0x1.31dbdeb54e077p-54},
      {0x1.4f9b2769d2ca7p0, -0x1.f94340071a38ep-55}, {0x1.516daa2cf6642p0, -0x1.7deccdc93a349p-55},
      {0x1.5342b569d4f82p0, -0x1.8dec6bd0f385fp-56}, {0x1.551a4ca5d920fp0, -0x1.61246ec7b5cf6p-55},
      {0x1.56f4736b527dap0, 0x1.3350518fdd78ep-54}, {0x1.58d12d497c7fdp0, 0x1.b98b72f8a9b05p-56},
      {0x1.5ab07dd485429p0, 0x1.063e1e21c5409p-54}, {0x1.5c9268a5946b7p0, 0x1.4c7855019c6eap-60},
      {0x1.5e76f15ad2148p0, 0x1.432e62b64c035p-54}, {0x1.605e1b976dc09p0, -0x1.ce44a6199769fp-55},
      {0x1.6247eb03a5585p0, -0x1.c33c53bef4da8p-55}, {0x1.6434634ccc32p0, -0x1.45378892be9aep-55},
      {0x1.6623882552225p0, -0x1.3cedd78565858p-54}, {0x1.68155d44ca973p0, 0x1.710aa807e1964p-58},
      {0x1.6a09e667f3bcdp0, -0x1.3b3efbf5e2228p-54}, {0x1.6c012750bdabfp0, -0x1.a12ad8734b982p-57},
      {0x1.6dfb23c651a2fp0, -0x1.367efb86da9eep-57}, {0x1.6ff7df9519484p0, -0x1.0dc3d54e08851p-55},
      {0x1.71f75e8ec5f74p0, -0x1.81f647e5a3ecfp-56}, {0x1.73f9a48a58174p0, -0x1.6ee4ac08b7dbp-55},
      {0x1.75feb564267c9p0, -0x1.619321e55e68ap-55}, {0x1.780694fde5d3fp0, 0x1.09ccb5e09d4d3p-54},
      {0x1.7a11473eb0187p0, -0x1.b32dcb94da51dp-56}, {0x1.7c1ed0130c132p0, 0x1.4ecfd5467c06bp-54},
      {0x1.7e2f336cf4e62p0, 0x1.5ebe1abd66c55p-57}, {0x1.80427543e1a12p0, -0x1.8a1c52fb3cf42p-55},
      {0x1.82589994cce13p0, -0x1.369b6f13b3734p-54}, {0x1.8471a4623c7adp0, -0x1.05e843a19ff1ep-55},
      {0x1.868d99b4492edp0, -0x1.4d450d872576ep-54}, {0x1.88ac7d98a6699p0, 0x1.0ad675b0e8ap-54},
      {0x1.8ace5422aa0dbp0, 0x1.db72fc1f0eab4p-55}, {0x1.8cf3216b5448cp0, -0x1.5b6609cc5e7ffp-57},
      {0x1.8f1ae99157736p0, 0x1.bf68359f35f44p-56}, {0x1.9145b0b91ffc6p0, -0x1.3091fa71e3d83p-54},
      {0x1.93737b0cdc5e5p0, -0x1.da9b88b6c1e29p-58}, {0x1.95a44cbc8520fp0, -0x1.c23f97c90b959p-57},
      {0x1.97d829fde4e5p0, -0x1.2434322f4f9aap-54}, {0x1.9a0f170ca07bap0, -0x1.5ca6cd7668e4bp-55},
      {0x1.9c49182a3f09p0, 0x1.1affc2b91ce27p-56}, {0x1.9e86319e32323p0, 0x1.dd235e10a73bbp-57},
      {0x1.a0c667b5de565p0, -0x1.7c50422622263p-55}, {0x1.a309bec4a2d33p0, 0x1.b1c86e3e231d5p-55},
      {0x1.a5503b23e255dp0, -0x1.1bbd1d3bcbb15p-54}, {0x1.a799e1330b358p0, 0x1.0cc319cee31d2p-54},
      {0x1.a9e6b5579fdbfp0, 0x1.469846e735ab3p-55}, {0x1.ac36bbfd3f37ap0, -0x1.2dfcd978e9db4p-55},
      {0x1.ae89f995ad3adp0, 0x1.c1a7792cb3387p-55}, {0x1.b0e07298db666p0, -0x1.07b8f4ad1d9fap-54},
      {0x1.b33a2b84f15fbp0, -0x1.5c3d956dcaebap-58}, {0x1.b59728de5593ap0, -0x1.0a40e3da6f64p-54},
      {0x1.b7f76f2fb5e47p0, -0x1.8d6f438ad9334p-57}, {0x1.ba5b030a1064ap0, -0x1.1eee26b588a35p-54},
      {0x1.bcc1e904bc1d2p0, 0x1.4ffd70a5fddcdp-56}, {0x1.bf2c25bd71e09p0, -0x1.1bdfbfa9298acp-54},
      {0x1.c199bdd85529cp0, 0x1.36eae30af0cb3p-56}, {0x1.c40ab5fffd07ap0, 0x1.ee3325c9ffd94p-55},
      {0x1.c67f12e57d14bp0, 0x1.4e08fd10959acp-55}, {0x1.c8f6d9406e7b5p0, 0x1.3cdaf384e1a67p-57},
      {0x1.cb720dcef9069p0, 0x1.76b2c6c921968p-57}, {0x1.cdf0b555dc3fap0, -0x1.08a1883ccb5d2p-55},
      {0x1.d072d4a07897cp0, -0x1.fad5d3ffffa6fp-55}, {0x1.d2f87080d89f2p0, -0x1.00dae3875a949p-54},
      {0x1.d5818dcfba487p0, 0x1.4a385a63d07a7p-56}, {0x1.d80e316c98398p0, -0x1.2919e2040220fp-55},
      {0x1.da9e603db3285p0, 0x1.e5a50d5c192acp-55}, {0x1.dd321f301b46p0, 0x1.43a59ac016b4bp-55},
      {0x1.dfc97337b9b5fp0, -0x1.2d52107b43e1fp-55}, {0x1.e264614f5a129p0, -0x1.92ab93b470dc9p-55},
      {0x1.e502ee78b3ff6p0, 0x1.4b604603a88d3p-56}, {0x1.e7a51fbc74c83p0, 0x1.3c5ec519d7271p-55},
      {0x1.ea4afa2a490dap0, -0x1.ff7128fd391fp-55}, {0x1.ecf482d8e67f1p0, -0x1.dae98e223747dp-55},
      {0x1.efa1bee615a27p0, 0x1.ec3bc41aa2008p-55}, {0x1.f252b376bba97p0, 0x1.42b94c3a9eb32p-55},
      {0x1.f50765b6e454p0, 0x1.a64a931d185eep-55}, {0x1.f7bfdad9cbe14p0, -0x1.e37bae43be3edp-55},
      {0x1.fa7c1819e90d8p0, 0x1.7893b4d91cd9dp-56}, {0x1.fd3c22b8f71f1p0, 0x1.305c14160cc89p-58},
  };
  // clang-format on
  return table[i];
}

/// 2^(i/32)
LOOPLIFT_ARITHMETIC double coarsePowerOfTwo(unsigned i) {
  // clang-format off
  static const double table[32] = {
      0x1p0, 0x1.059b0d3158574p0, 0x1.0b5586cf9890fp0, 0x1.11301d0125b51p0,
      0x1.172b83c7d517bp0, 0x1.1d4873168b9aap0, 0x1.2387a6e756238p0, 0x1.29e9df51fdee1p0,
      0x1.306fe0a31b715p0, 0x1.371a7373aa9cbp0, 0x1.3dea64c123422p0, 0x1.44e086061892dp0,
      0x1.4bfdad5362a27p0, 0x1.5342b569d4f82p0, 0x1.5ab07dd485429p0, 0x1.6247eb03a5585p0,
      0x1.6a09e667f3bcdp0, 0x1.71f75e8ec5f74p0, 0x1.7a11473eb0187p0, 0x1.82589994cce13p0,
      0x1.8ace5422aa0dbp0, 0x1.93737b0cdc5e5p0, 0x1.9c49182a3f09p0, 0x1.a5503b23e255dp0,
      0x1.ae89f995ad3adp0, 0x1.b7f76f2fb5e47p0, 0x1.c199bdd85529cp0, 0x1.cb720dcef9069p0,
      0x1.d5818dcfba487p0, 0x1.dfc97337b9b5fp0, 0x1.ea4afa2a490dap0, 0x1.f50765b6e454p0,
  };
  // clang-format on
  return table[i];
}

} // namespace looplift::glibc::detail
