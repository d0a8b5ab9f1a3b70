# The plug-in's own sources, compiled as plain C++ against an emulation of CUDA.
find_package(Boost REQUIRED COMPONENTS context)
include(${PROJECT_SOURCE_DIR}/kernels/cuda/sources.cmake)
set(plugin_folder ${PROJECT_SOURCE_DIR}/kernels/cuda)

# A sanitizer would lose track of the fibers' stacks.
add_library(cuda_emulation SHARED
    emulation/blas.cpp emulation/device_memory.cpp emulation/machine.cpp emulation/runtime.cpp emulation/threads.cpp)
target_include_directories(cuda_emulation PUBLIC ${PROJECT_SOURCE_DIR} SYSTEM PUBLIC emulation/include)
target_compile_options(cuda_emulation PRIVATE -O3 -fno-sanitize=all)
target_link_libraries(cuda_emulation PRIVATE Boost::context)

add_library(emulation_hooks OBJECT emulation/hooks.cpp)
target_compile_options(emulation_hooks PRIVATE -O2 -fno-sanitize=all -fvisibility=hidden)
target_link_libraries(emulation_hooks PRIVATE cuda_emulation)

# The sanitizers' instrumentation without their libraries: each access then calls one of our hooks.
add_library(checked_accesses INTERFACE)
target_compile_options(checked_accesses INTERFACE
    -O1 -fvisibility=hidden -Wno-unknown-pragmas -fno-sanitize=all -fsanitize=kernel-address,alignment
    -fsanitize-recover=all -fno-sanitize-address-use-after-scope
    "$<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>")
target_compile_definitions(checked_accesses INTERFACE _GLIBCXX_ASSERTIONS MIN_CAPABILITY=75)
target_link_libraries(checked_accesses INTERFACE cuda_emulation ${CMAKE_DL_LIBS})

foreach(file IN LISTS cuda_host_sources cuda_kernel_sources)
    set_source_files_properties(${plugin_folder}/${file} PROPERTIES LANGUAGE CXX)
    add_library(emulated_${file} OBJECT ${plugin_folder}/${file})
    target_link_libraries(emulated_${file} PRIVATE checked_accesses)
endforeach()
# Real models spend their time here, and this keeps its sums in registers, where no hook sees them.
set_source_files_properties(${plugin_folder}/fused_product.cu PROPERTIES COMPILE_OPTIONS -O2)

# A plug-in in which, if FILE is given, the text FROM of that file is replaced by TO.
function(add_emulated_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 broken "" "FILE;FROM;TO" "")
    add_library(${name} MODULE $<TARGET_OBJECTS:emulation_hooks>)
    foreach(file IN LISTS cuda_host_sources cuda_kernel_sources)
        if(NOT file STREQUAL broken_FILE)
            target_sources(${name} PRIVATE $<TARGET_OBJECTS:emulated_${file}>)
            continue()
        endif()
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${plugin_folder}/${file})
        file(READ ${plugin_folder}/${file} sound)
        string(REPLACE "${broken_FROM}" "${broken_TO}" text "${sound}")
        if(text STREQUAL sound)
            message(FATAL_ERROR "${file} no longer has the text that ${name} is to break")
        endif()
        file(CONFIGURE OUTPUT ${name}.cpp CONTENT "@text@" @ONLY)
        target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    endforeach()
    target_link_libraries(${name} PRIVATE checked_accesses)
    target_link_options(${name} PRIVATE
        LINKER:-Bsymbolic,--no-undefined,--wrap=dlopen,--wrap=_ZSt21__glibcxx_assert_failPKciS0_S0_)
    add_dependencies(emulated_plugins ${name})
endfunction()

add_custom_target(emulated_plugins)
add_emulated_plugin(emulated_plugin)
add_emulated_plugin(one_too_far FILE rows.cu FROM "column >= a.width" TO "column > a.width")
add_emulated_plugin(wrong_key FILE attention.cu FROM "values + Index{slots_[key]}" TO "values + Index{slots_[0]}")
add_emulated_plugin(misaligned FILE attention.cu FROM "columns) % 8 == 0" TO "columns) % 4 == 0")

# What a test needs to load them.
add_library(uses_emulation INTERFACE)
add_dependencies(uses_emulation emulated_plugins)
target_compile_definitions(uses_emulation INTERFACE EMULATED_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}")

add_suite(cuda_tests fault_test.cpp kernel_test.cpp search_test.cpp server_test.cpp)
target_link_libraries(cuda_tests PRIVATE dragoman_server uses_emulation cuda_emulation)
