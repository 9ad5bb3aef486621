tensorlaws_library(runner
  calls.cpp case_reader.cpp case_writer.cpp counts.cpp coverage.cpp difference.cpp
  expectations.cpp greeting.cpp harness.cpp json.cpp json_stream.cpp known.cpp law.cpp looking.cpp
  oracle.cpp outline.cpp process.cpp profile_json.cpp reference_subject.cpp replay.cpp report.cpp
  save.cpp saved_report.cpp script.cpp search.cpp serve.cpp settings.cpp shrink.cpp text.cpp
  verdict.cpp wire.cpp worker.cpp)
target_link_libraries(tensorlaws_runner
  PUBLIC tensorlaws::reference rapidcheck fmt::fmt "$<BUILD_INTERFACE:nlohmann_json::nlohmann_json>")
target_include_directories(tensorlaws_runner PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")

if(tensorlaws_testing)
  tensorlaws_test(runner_test SOURCES tests/runner_test.cpp LINK tensorlaws::laws)
endif()
if(TENSORLAWS_BUILD_FUZZER)
  add_executable(case_fuzzer tests/case_fuzzer.cpp)
  tensorlaws_configure(case_fuzzer)
  target_link_libraries(case_fuzzer PRIVATE tensorlaws_impl_subject -fsanitize=fuzzer)
endif()
