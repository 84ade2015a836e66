// The GPU's driver calls strtok, which keeps its place in a global of the C library's.
//   for (word = strtok(line, " "); word; word = strtok(0, " ")) run(word);      // may start CUDA
// So the program's calls keep theirs in another.
#ifndef LOOPLIFT_HOST_TOKENS_H
#define LOOPLIFT_HOST_TOKENS_H

namespace looplift {

/// Called once, before the program's constructors.
void interceptStrtok();

} // namespace looplift

#endif
