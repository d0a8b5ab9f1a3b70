# The tests compile the same files against an emulation of CUDA.
set(cuda_host_sources blas.cpp cuda_backend.cpp plugin.cpp product_queue.cpp runtime.cpp stream.cpp weight_layout.cpp)
set(cuda_kernel_sources attention.cu block_product.cu fused_product.cu prediction.cu row_pass.cu rows.cu search.cu)
