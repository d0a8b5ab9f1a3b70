# Highway is used as headers only, and oneDNN is loaded on first use, so neither slows start-up.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
find_path(ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl.h REQUIRED)

add_library(dragoman_kernels STATIC
    block_packing.cpp
    host_backend.cpp
    packing.cpp
    op_table/decoder_cases.cpp
    op_table/fusion_cases.cpp
    op_table/op_cases.cpp
    reference/reference_backend.cpp
    cpu/cpu_backend.cpp
    cpu/instruction_set.cpp
    cpu/kernel_table.cpp
    cpu/low_rank_predictor.cpp
    cpu/multiplier.cpp
    cpu/onednn.cpp
    cpu/predictor.cpp
    cpu/shortlist_predictor.cpp
    cpu/thread_pool.cpp)
target_include_directories(dragoman_kernels SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR} ${ONEDNN_INCLUDE_DIR})
target_compile_options(dragoman_kernels PRIVATE $<$<CONFIG:Release>:-O3> -fno-math-errno)
target_link_libraries(dragoman_kernels PUBLIC dragoman_platform)
set_source_files_properties(op_table/decoder_cases.cpp op_table/fusion_cases.cpp op_table/op_cases.cpp PROPERTIES COMPILE_OPTIONS -O1)
# On ARM, GCC would otherwise load weights so early that a tile's sums no longer fit the registers.
set_source_files_properties(cpu/kernel_table.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-schedule-insns>)
leave_unsanitized(cpu/kernel_table.cpp reference/reference_backend.cpp)
