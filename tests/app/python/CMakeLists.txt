if(CMAKE_CROSSCOMPILING)
    return()
endif()
file(GLOB files CONFIGURE_DEPENDS *_test.py)
foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    add_test(NAME python_${stem} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${file})
    set_tests_properties(python_${stem} PROPERTIES LABELS python TIMEOUT 600
        SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in "
        ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;SIDELOBE_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/python")
endforeach()
