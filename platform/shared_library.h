#pragma once

#include <dlfcn.h>

#include <string>

namespace dragoman {

/// A library that is loaded at run time. It is never closed: what it made, errors too, may outlive this.
class SharedLibrary {
public:
    explicit SharedLibrary(const std::string& file) : handle_(dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL)) {}

    explicit operator bool() const { return handle_ != nullptr; }

    /// Null if the library, or the function, is not there.
    template <class Function>
    Function* find(const char* name) const {
        return handle_ != nullptr ? reinterpret_cast<Function*>(dlsym(handle_, name)) : nullptr;
    }

    /// Why the last load or find() of this thread failed.
    static std::string lastError() {
        const char* cause = dlerror();
        return cause != nullptr ? cause : "no cause is known";
    }

private:
    void* handle_;
};

}  // namespace dragoman
