foreach(name test_commands test_case_files test_python test_protocol test_layers)
  tensorlaws_python_test(${name})
endforeach()

if(TENSORLAWS_PYTHON)
  execute_process(COMMAND "${TENSORLAWS_PYTHON}" -c "import numpy" RESULT_VARIABLE no_numpy ERROR_QUIET)
  if(no_numpy)
    message(STATUS "NumPy is not checked: it needs python3-numpy")
  else()
    foreach(name test_verdicts test_earned test_findings test_types test_compilers test_requests
                 test_huge)
      tensorlaws_python_test(${name})
      set_tests_properties(${name} PROPERTIES LABELS slow)
    endforeach()
    add_test(NAME numpy COMMAND tensorlaws_tool check --python numpy --cases 300
                                --interpreter "${TENSORLAWS_PYTHON}")
    set_tests_properties(numpy PROPERTIES LABELS "libraries;slow" COST 100 PROCESSORS 2)
  endif()
endif()
