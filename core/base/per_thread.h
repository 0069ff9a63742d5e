#pragma once

#include <type_traits>

namespace sidelobe {

/// The calling thread's own value of this type, so give each use a type of its own. Under MinGW, a thread's
/// variables are freed before their destructors run, which corrupts the heap. So only types without a
/// destructor are taken, and lint refuses the keyword in every other file.
template <class Value>
Value& perThread() {
    static_assert(std::is_trivially_destructible_v<Value>,
                  "Keep a pointer to a value on the thread's stack.");
    thread_local Value value{};
    return value;
}

} // namespace sidelobe
