tensorlaws_library(adapters
  cpp/slice_range.cpp cpp/subject.cpp kernel/element_values.cpp kernel/guarded_buffer.cpp
  kernel/kernel_buffers.cpp kernel/kernel_call.cpp kernel/kernel_subject.cpp
  protocol/protocol_subject.cpp protocol/shell_channel.cpp)
target_link_libraries(tensorlaws_adapters PUBLIC tensorlaws::runner PRIVATE ${tensorlaws_internals})

if(tensorlaws_has_impl)
  add_library(tensorlaws_impl_subject STATIC libraries/impl_subject.cpp)
  tensorlaws_configure(tensorlaws_impl_subject)
  target_link_libraries(tensorlaws_impl_subject
                        PUBLIC tensorlaws::adapters tensorlaws::impl tensorlaws_internals)
endif()

if(tensorlaws_testing)
  add_subdirectory(libraries)
endif()
