#include "backend/cuda/graphs.h"

#include "backend/common.h"
#include "backend/cuda/stream.h"
#include "support/clock.h"

#include <algorithm>
#include <utility>

namespace looplift::backend {
namespace {

cudaKernelNodeParams parametersOf(const KernelCall &call) {
  const Extent &blocks = call.grid.blocks;
  const Extent &threads = call.grid.threads;
  return {const_cast<void *>(call.kernel),
          {blocks.x, blocks.y, blocks.z},
          {threads.x, threads.y, threads.z},
          call.grid.sharedBytes,
          call.arguments,
          nullptr};
}

cudaError_t connect(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to,
                    [[maybe_unused]] bool overlaps) {
#if CUDART_VERSION >= 13000
  cudaGraphEdgeData edge{};
  if (overlaps) {
    edge.from_port = cudaGraphKernelNodePortProgrammatic;
    edge.type = cudaGraphDependencyTypeProgrammatic;
  }
  return cudaGraphAddDependencies(graph, &from, &to, &edge, 1);
#else
  return cudaGraphAddDependencies(graph, &from, &to, 1);
#endif
}

} // namespace

bool GraphQueue::build(std::span<const SavedCall> calls) {
  if (instantiated != nullptr)
    expect(cudaGraphExecDestroy(std::exchange(instantiated, nullptr)));
  if (graph != nullptr)
    expect(cudaGraphDestroy(std::exchange(graph, nullptr)));
  nodes.assign(calls.size(), nullptr);
  bool built = cudaGraphCreate(&graph, 0) == cudaSuccess;
  for (std::size_t at = 0; built && at < calls.size(); ++at) {
    const KernelCall &call = calls[at].call;
    const cudaKernelNodeParams parameters = parametersOf(call);
    built = cudaGraphAddKernelNode(&nodes[at], graph, nullptr, 0, &parameters) == cudaSuccess &&
            (at == 0 || connect(graph, nodes[at - 1], nodes[at], overlaps(call)) == cudaSuccess);
  }
  built = built && cudaGraphInstantiateWithFlags(&instantiated, graph, 0) == cudaSuccess;
  if (!built) {
    instantiated = nullptr;
    cudaGetLastError();
  }
  return built;
}

void GraphQueue::update(std::size_t node, const KernelCall &call) {
  const cudaKernelNodeParams parameters = parametersOf(call);
  expect(cudaGraphExecKernelNodeSetParams(instantiated, nodes[node], &parameters));
}

void GraphQueue::replay() {
  expect(cudaGraphLaunch(instantiated, stream));
  noteReplay();
}

void GraphQueue::mark(int end) {
  if (events[end] == nullptr)
    expect(cudaEventCreate(&events[end]));
  expect(cudaEventRecord(events[end], stream));
  times[end] = now();
}

std::optional<double> GraphQueue::readWatch() {
  float milliseconds = 0;
  const cudaError_t status = cudaEventElapsedTime(&milliseconds, events[0], events[1]);
  if (status == cudaErrorNotReady) {
    cudaGetLastError();
    return std::nullopt;
  }
  expect(status);
  return std::max(1e-3 * milliseconds, times[1] - times[0]);
}

} // namespace looplift::backend
