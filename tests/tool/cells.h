// Brings a nest into the form that analyses take.
#pragma once

#include "transform/Pass.h"

namespace looplift::transform {
PassFunction makeBuffers;
} // namespace looplift::transform

namespace looplift::test {

/// The body with a cell of a buffer for each address.
inline ir::Body withCells(ir::Body body) {
  ir::SiteIR site;
  site.setNests({ir::share({.guard = ir::boolean(true), .body = std::move(body)})});
  const ir::Options options;
  transform::Context context{
      options, ir::Gpu, transform::Purpose::Launch, {options.arithmetic, ir::Gpu}};
  ir::Premises premises;
  return std::get<ir::Proved<ir::SiteIR>>(transform::makeBuffers(std::move(site), context))
      .apply(premises)
      .nests()
      .front()
      ->body;
}

} // namespace looplift::test
