cmake_minimum_required(VERSION 3.25)
project(Dragoman VERSION 0.1.0 LANGUAGES CXX)

option(DRAGOMAN_GUI "Build the window" ON)
option(DRAGOMAN_CUDA "Build the GPU plug-in, if nvcc is found" ON)
option(DRAGOMAN_TESTS "Build the tests" OFF)
option(DRAGOMAN_FUZZ "Build the fuzzers, with Clang" OFF)
option(DRAGOMAN_UNITY "Compile the sources of each folder as one file" ON)
option(DRAGOMAN_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM})
endif()

# No contraction: a row's result must not depend on which copy of a loop the compiler fused.
set(cxx_options -ffp-contract=off -fno-semantic-interposition
    -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<BOOL:${DRAGOMAN_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>")
# Unused code would be paged in with its neighbours.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-ffunction-sections>)
add_link_options(LINKER:--gc-sections)
add_compile_definitions(DRAGOMAN_VERSION="${PROJECT_VERSION}")

# A sanitizer slows the loops of arithmetic about thirtyfold. They are left out of it, and the tests of the
# kernels and the search link a copy that is not.
if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
    set(is_sanitized ON)
endif()
function(leave_unsanitized)
    if(is_sanitized)
        set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -O2 -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
    endif()
endfunction()

# The sources of each folder are compiled as one file, so that the headers and templates that they share are
# compiled once. Names in anonymous namespaces must therefore differ within a folder.
function(compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${DRAGOMAN_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "^[^/$].*[.]cpp$")
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER "${target}_${folder}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)

add_subdirectory(platform)
add_subdirectory(kernels)
add_subdirectory(engine)
if(DRAGOMAN_FUZZ)
    # The readers use none of the rest, which would take far longer to instrument.
    set_property(DIRECTORY engine PROPERTY EXCLUDE_FROM_ALL ON)
    set_target_properties(dragoman_kernels PROPERTIES SOURCES packing.cpp)
    add_executable(fuzz-readers tests/fuzz/fuzz_readers.cpp app/server/opennmt_config.cpp
        engine/library/archive.cpp engine/library/file_copy.cpp engine/library/installed_model.cpp)
    target_link_libraries(fuzz-readers PRIVATE dragoman_base archive)
    add_executable(fuzz-documents tests/fuzz/fuzz_documents.cpp tests/support/made_up_translation.cpp)
    target_link_libraries(fuzz-documents PRIVATE dragoman_documents)
    add_subdirectory(app/pdf_tool EXCLUDE_FROM_ALL)
    add_executable(fuzz-pdf tests/fuzz/fuzz_pdf.cpp)
    target_link_libraries(fuzz-pdf PRIVATE pdf_content)
    set_target_properties(fuzz-readers fuzz-documents fuzz-pdf PROPERTIES LINK_OPTIONS -fsanitize=fuzzer)
    return()
endif()
if(DRAGOMAN_CUDA)
    add_subdirectory(kernels/cuda)
endif()
add_subdirectory(app)
add_subdirectory(packaging)
if(DRAGOMAN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
