// What is written when the program ends: the statistics file, and the profile.
#ifndef LOOPLIFT_OBSERVE_REPORTS_H
#define LOOPLIFT_OBSERVE_REPORTS_H

#include <string>

namespace looplift {

/// Notes the time and the working directory.
void beginReports();
void writeReports();
/// In a forked child, which reports only if it uses the device, and then to a file of its own.
void noteFork();

std::string statisticsAsJson();
/// `seconds` is the length of the run.
std::string profileAsText(double seconds);
/// `cause` is "FILE:LINE: NAME".
std::string remedyForUnseen(const std::string &cause);

} // namespace looplift

#endif
