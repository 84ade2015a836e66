// What the files of the CUDA back end share.
#ifndef LOOPLIFT_BACKEND_CUDA_STREAM_H
#define LOOPLIFT_BACKEND_CUDA_STREAM_H

#include "backend/kernels.h"
#include "backend/rearranging.h"
#include "backend/regrouping.h"
#include "backend/strips.h"

#include <cuda_runtime_api.h>

namespace looplift::backend {

/// The stream of all kernels. Makes the chosen device this thread's, and queues all that has been
/// held back, too. So call it in front of each use of the stream.
cudaStream_t mainStream();

/// Ends the program unless the call succeeded.
void expect(cudaError_t status);

/// The buffers through which rows travel. False if there is no memory for them.
bool prepareTransfers(bool large);

/// The longest move that queueMoves() takes: one warp makes each.
constexpr std::size_t maxMoveSize = 8192;
/// `moves` lies in pinned memory, and so may either end of each move.
cudaError_t queueMoves(const Move *moves, std::size_t count, cudaStream_t stream);
/// `strips` and `buffer` lie in pinned memory. Each strip is packed at a multiple of 8 bytes.
cudaError_t queueStrips(const Strip *strips, std::size_t count, char *buffer, Direction direction,
                        cudaStream_t stream);
cudaError_t queue(const Shell &shell, cudaStream_t stream);
cudaError_t queue(const Transposition &job, cudaStream_t stream);
cudaError_t queue(const DictionaryJob &job, cudaStream_t stream);
cudaError_t queue(const Regrouping &job, cudaStream_t stream);

} // namespace looplift::backend

#endif
