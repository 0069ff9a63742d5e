// The linker sends the registration of this library's static destructors here, so none of them ever runs.
// At a process's exit, the host's other threads may still be in a call, or on Windows have been killed in one
// while they held a lock. The system frees all that the destructors would, and the worker ends with its pipe.

// NOLINTBEGIN(bugprone-reserved-identifier): the linker prescribes these names.
extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*module*/) {
    return 0;
}

extern "C" int __wrap_atexit(void (* /*destroy*/)()) {
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier)
