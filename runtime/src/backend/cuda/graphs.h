// The main stream as a Queue, with CUDA's graphs and events.
#ifndef LOOPLIFT_BACKEND_CUDA_GRAPHS_H
#define LOOPLIFT_BACKEND_CUDA_GRAPHS_H

#include "backend/batches.h"

#include <array>
#include <cuda_runtime_api.h>

namespace looplift::backend {

class GraphQueue : public Queue {
public:
  explicit GraphQueue(const cudaStream_t &stream) : stream(stream) {}

  bool build(std::span<const SavedCall> calls) override;
  void update(std::size_t node, const KernelCall &call) override;
  void replay() override;
  void startWatch() override { mark(0); }
  void stopWatch() override { mark(1); }
  std::optional<double> readWatch() override;

protected:
  /// Whether it may start while the kernel before it ends.
  [[nodiscard]] virtual bool overlaps(const KernelCall &call) const = 0;

private:
  void mark(int end);

  const cudaStream_t &stream;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instantiated = nullptr;
  std::vector<cudaGraphNode_t> nodes;
  std::array<cudaEvent_t, 2> events{};
  std::array<double, 2> times{};
};

} // namespace looplift::backend

#endif
