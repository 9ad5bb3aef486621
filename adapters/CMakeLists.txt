tensorlaws_library(adapters subject.cpp kernel_subject.cpp kernel_call.cpp guarded_buffer.cpp)
target_link_libraries(tensorlaws_adapters PUBLIC tensorlaws::runner)

if(tensorlaws_has_impl)
  add_library(tensorlaws_impl_subject STATIC impl_subject.cpp)
  tensorlaws_configure(tensorlaws_impl_subject)
  target_link_libraries(tensorlaws_impl_subject PUBLIC tensorlaws::adapters tensorlaws::impl)
endif()

if(tensorlaws_testing)
  add_subdirectory(libraries)
endif()
