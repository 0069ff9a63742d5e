find_program(SIDELOBE_PYTHON python3 HINTS /usr/bin)
if(SIDELOBE_PYTHON AND NOT CMAKE_CROSSCOMPILING)
    foreach(test layers_test lint_test type_names_test)
        add_test(NAME tools_${test} COMMAND ${SIDELOBE_PYTHON} -B -m unittest -v ${test}
            WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
        set_tests_properties(tools_${test} PROPERTIES LABELS tools ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
    endforeach()
endif()
