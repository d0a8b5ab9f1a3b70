# Little time is spent in the front ends, and a sanitizer makes them slow to optimise.
if(is_sanitized)
    add_compile_options(-O0)
endif()

add_subdirectory(server)
add_subdirectory(cli)
if(DRAGOMAN_GUI)
    add_subdirectory(gui)
endif()
