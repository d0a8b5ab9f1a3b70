# Little time is spent in the front ends, and a sanitizer makes them slow to optimise.
if(is_sanitized)
    add_compile_options(-O0)
endif()

# For a library in another program's process. It is never unloaded, since threads may outlive its handles.
function(export_only target map)
    set(map ${CMAKE_CURRENT_SOURCE_DIR}/${map})
    target_link_options(${target} PRIVATE LINKER:--version-script=${map},-z,nodelete)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${map} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endfunction()

add_subdirectory(pdf_tool)
add_subdirectory(library)
add_subdirectory(triton)
add_subdirectory(server)
add_subdirectory(cli)
if(DRAGOMAN_GUI)
    add_subdirectory(gui)
    add_dependencies(dragoman dragoman-pdf)
endif()
add_dependencies(dragoman-cli dragoman-pdf)
