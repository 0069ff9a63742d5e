find_program(SIDELOBE_PYTHON python3 HINTS /usr/bin)
if(SIDELOBE_PYTHON AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME tools_lint_test COMMAND ${SIDELOBE_PYTHON} -B -m unittest -v lint_test
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(tools_lint_test PROPERTIES LABELS tools ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endif()
