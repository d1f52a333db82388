#include "harness/verilated/messages.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>

namespace
{
thread_local char message[512];
thread_local bool kept;
} // namespace

int keep_message(const char *format, ...)
{
    if (!kept) {
        va_list arguments;

        va_start(arguments, format);
        std::vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        message[std::strcspn(message, "\n")] = '\0';
        kept = true;
    }
    return 0;
}

const char *take_message()
{
    // Verilator starts with its own time, which is always 0 here.
    const char *text = std::strstr(message, "%Error: ");

    kept = false;
    return text != nullptr ? text + std::strlen("%Error: ") : message;
}
