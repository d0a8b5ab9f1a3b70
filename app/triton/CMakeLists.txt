# All that needs no Triton, so that the tests can reach it.
add_library(dragoman_serving STATIC remote_calls.cpp served_model.cpp)
target_link_libraries(dragoman_serving PUBLIC dragoman_storage)
compile_by_folder(dragoman_serving)

add_library(triton_dragoman MODULE backend.cpp instance.cpp tensors.cpp)
target_link_libraries(triton_dragoman PRIVATE dragoman_serving)
export_only(triton_dragoman exports.map)
compile_by_folder(triton_dragoman)

# Triton looks in BACKEND_DIRECTORY/dragoman.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/backends)
file(CREATE_LINK ../bin ${PROJECT_BINARY_DIR}/backends/dragoman SYMBOLIC)
