find_package(benchmark REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)

add_executable(permute_bench eigen_peer.cpp permute_bench.cpp python_peer.cpp workloads.cpp)
tensorlaws_configure(permute_bench)
target_link_libraries(permute_bench PRIVATE tensorlaws::impl tensorlaws::reference
                      benchmark::benchmark Eigen3::Eigen nlohmann_json::nlohmann_json)
target_compile_definitions(permute_bench
                           PRIVATE PEERS_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/peers.py")
# Eigen chooses its instructions when it is compiled, so it gets the best flags for this CPU.
# GCC 12 warns about its own AVX-512 intrinsics, which leave a value undefined on purpose.
set_property(SOURCE eigen_peer.cpp PROPERTY COMPILE_OPTIONS -O3 -march=native -DNDEBUG
             $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

add_executable(suite_bench suite_bench.cpp)
tensorlaws_configure(suite_bench)
target_link_libraries(suite_bench PRIVATE tensorlaws::laws tensorlaws_impl_subject
                      benchmark::benchmark)
