#include "core/base/shared_reading.h"

#include "core/base/per_thread.h"

#include <utility>

namespace sidelobe {

SharedReading* sharedReading() {
    return perThread<SharedReading*>();
}

ReadingScope::ReadingScope(SharedReading* reading)
    : outer_(std::exchange(perThread<SharedReading*>(), reading)) {}

ReadingScope::~ReadingScope() {
    perThread<SharedReading*>() = outer_;
}

} // namespace sidelobe
