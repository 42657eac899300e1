# `cmake --install` gives the runtime as the package Baolero, whose one target is Baolero::runtime.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(runtime_layers core rig animate figure avatar platform cast codecs formats)
add_library(baolero_runtime INTERFACE)
add_library(Baolero::runtime ALIAS baolero_runtime)
set_target_properties(baolero_runtime PROPERTIES EXPORT_NAME runtime)
target_link_libraries(baolero_runtime INTERFACE baolero_cast baolero_formats)

install(TARGETS baolero_runtime EXPORT Baolero)
foreach(layer IN LISTS runtime_layers)
  install(TARGETS baolero_${layer} EXPORT Baolero INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY include/baolero/${layer} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/baolero)
endforeach()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Baolero)
install(EXPORT Baolero NAMESPACE Baolero:: FILE BaoleroTargets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(BaoleroConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/BaoleroConfig.cmake cmake/RuntimeDependencies.cmake
  ${PROJECT_BINARY_DIR}/BaoleroConfigVersion.cmake DESTINATION ${package_dir})
install(FILES LICENSE THIRD_PARTY.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
