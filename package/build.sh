#!/usr/bin/env bash
set -euo pipefail

# rattler-build keeps pip from its index, but the build fetches models and sources with it.
unset PIP_NO_INDEX PIP_NO_DEPENDENCIES PIP_NO_BUILD_ISOLATION

# conda-forge has OpenVINO's libraries, and Intel's wheel of the same version has their headers.
python3 -m pip install --quiet --no-deps --target wheel "openvino==$OPENVINO_VERSION"

# shellcheck disable=SC2086 # CMAKE_ARGS is the compiler package's list of arguments.
cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O2 \
  -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_INSTALL_PREFIX="$PREFIX" -DBAOLERO_BUILD_TESTS=OFF \
  -DVulkan_GLSLC_EXECUTABLE="$PREFIX/bin/glslc" -DBAOLERO_MODEL_DIR="$PWD/models" \
  -DBAOLERO_OPENVINO_HEADERS="$PWD/wheel/openvino/include"
cmake --build build --target baolero --parallel "$CPU_COUNT"
cmake --install build --component program --strip
