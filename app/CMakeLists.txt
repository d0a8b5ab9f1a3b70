add_subdirectory(cli)
if(DRAGOMAN_GUI)
    add_subdirectory(gui)
endif()
