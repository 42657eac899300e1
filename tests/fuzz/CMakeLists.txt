# An entry point for each parser. The tests replay the fuzzer's findings through them.
file(GLOB fuzz_targets CONFIGURE_DEPENDS *targets.cpp)
add_library(baolero_fuzz_targets STATIC ${fuzz_targets})
target_include_directories(baolero_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR}/src/assets/formats)
target_link_libraries(baolero_fuzz_targets PUBLIC baolero_support baolero_studio ZLIB::ZLIB)
target_compile_definitions(baolero_fuzz_targets PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  MODULE_DIR="${PROJECT_BINARY_DIR}/tests/modules")
target_compile_options(baolero_fuzz_targets PRIVATE -O0)
add_dependencies(baolero_fuzz_targets mock_core models)

# Only the preset `sanitize` can link the fuzzer. Others list its files for the linters.
add_library(baolero_fuzz_driver OBJECT EXCLUDE_FROM_ALL driver/main.cpp driver/mutate.cpp)
target_link_libraries(baolero_fuzz_driver PUBLIC baolero_fuzz_targets)
if(BAOLERO_SANITIZE)
  baolero_unsanitized(-O1 baolero_fuzz_driver baolero_fuzz_targets)
  add_executable(baolero_fuzz)
  target_link_libraries(baolero_fuzz PRIVATE baolero_fuzz_driver)
  target_link_options(baolero_fuzz PRIVATE -fsanitize=fuzzer)
endif()
