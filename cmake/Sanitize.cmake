# The preset `sanitize`: one build, with Clang, for both the sanitized tests and the fuzzer.
# It is kept cheap enough for CI. The preset `sanitize-all` checks everything, and takes far longer.

# These checks would more than double the time to compile. AddressSanitizer catches most of the same.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=address,undefined;-fno-sanitize-recover=all;\
-fno-sanitize=null,alignment,pointer-overflow,object-size,nonnull-attribute;\
-fsanitize-address-outline-instrumentation;-fsanitize-coverage=inline-8bit-counters,pc-table>")
add_link_options("$<$<LINK_LANGUAGE:CXX>:-fsanitize=address,undefined>")

# Leaves the sanitizers and the fuzzer's counters out of targets, and gives them an optimisation level.
function(baolero_unsanitized level)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE ${level} -fno-sanitize=all
      -fno-sanitize-coverage=inline-8bit-counters,pc-table)
  endforeach()
endfunction()
