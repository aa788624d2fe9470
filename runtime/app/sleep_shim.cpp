#include "app/sleep_shim.hpp"

asm(".pushsection .rodata\n"
    "sleep_shim_begin: .incbin \"" RUNABOUT_SLEEP_SHIM
    "\"\n"
    "sleep_shim_end:\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char sleep_shim_begin[], sleep_shim_end[];

namespace runabout {

std::string_view sleep_shim() { return {sleep_shim_begin, sleep_shim_end}; }

}  // namespace runabout
