# The plug-in is built if there is an nvcc that knows C++20. Nothing else depends on it.
find_program(DRAGOMAN_NVCC nvcc HINTS ENV CUDA_PATH ENV CUDA_HOME PATH_SUFFIXES bin PATHS /usr/local/cuda /opt/cuda)
if(NOT DRAGOMAN_NVCC)
    message(STATUS "There is no nvcc, so the GPU plug-in is not built")
    return()
endif()
# A toolkit that is too old, incomplete, or at odds with the compiler must not stop the rest from building.
if(NOT DRAGOMAN_NVCC STREQUAL DRAGOMAN_WORKING_NVCC)
    file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/probe.cu "#include <cublas_v2.h>\n#include <mutex>\nint main() {}\n")
    execute_process(COMMAND ${DRAGOMAN_NVCC} -std=c++20 probe.cu WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
        RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE reason)
    if(failed)
        message(STATUS "The GPU plug-in is not built. It needs CUDA 12 or later, and nvcc says: ${reason}")
        return()
    endif()
    set(DRAGOMAN_WORKING_NVCC ${DRAGOMAN_NVCC} CACHE INTERNAL "")
endif()
execute_process(COMMAND ${DRAGOMAN_NVCC} --list-gpu-arch OUTPUT_VARIABLE known)

# Machine code serves later cards of the same major version, and the PTX of 7.5 serves all others.
set(architectures 75)
foreach(each 61 70 80 86 90 100 120)
    if(known MATCHES "compute_${each}\n")
        list(APPEND architectures ${each}-real)
    endif()
endforeach()
set(min_capability 75)
if(61-real IN_LIST architectures)
    list(TRANSFORM architectures REPLACE 61-real 61)
    set(min_capability 61)
endif()

set(CMAKE_CUDA_COMPILER ${DRAGOMAN_NVCC})
set(CMAKE_CUDA_ARCHITECTURES ${architectures})
set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
enable_language(CUDA)
# CMake knows this option only from 3.25.2 on, and Debian 12 has 3.25.1.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
find_package(CUDAToolkit)
if(NOT TARGET CUDA::cublas)
    message(STATUS "The GPU plug-in is not built, since this CUDA toolkit has no cuBLAS")
    return()
endif()

include(sources.cmake)
add_library(dragoman-cuda MODULE ${cuda_host_sources} ${cuda_kernel_sources})
set_target_properties(dragoman-cuda PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
    CUDA_RUNTIME_LIBRARY Static
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden
    EXPORT_COMPILE_COMMANDS OFF) # clang-tidy reads these files in their emulated build
target_include_directories(dragoman-cuda PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(dragoman-cuda SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
target_compile_definitions(dragoman-cuda PRIVATE MIN_CAPABILITY=${min_capability})
target_compile_options(dragoman-cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-Wno-deprecated-gpu-targets>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=--warn-on-spills,--warn-on-local-memory-usage>"
    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${DRAGOMAN_WERROR}>>:-Werror=all-warnings>")
target_link_libraries(dragoman-cuda PRIVATE ${CMAKE_DL_LIBS})
# cuBLAS is looked for there, after LD_LIBRARY_PATH. BUILD_RPATH would add an empty entry, which is the current folder.
target_link_options(dragoman-cuda PRIVATE LINKER:--no-undefined LINKER:-rpath,${CUDAToolkit_LIBRARY_DIR})
